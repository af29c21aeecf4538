#include "plan/layout/grid.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/ranks.h"

// Positions -----------------------------------------------------------------------------------------------------------

// In this form the middle of an axis from -a to a is exactly 0, which upwinding can tell from nearly 0.
static double part_way(const dg_axis *axis, double cells) {
  return (axis->low * ((double)axis->cells - cells) + axis->high * cells) / (double)axis->cells;
}

double dg_face_position(const dg_axis *axis, int64_t face) {
  if (axis->faces) return axis->faces[face];
  return face == 0 ? axis->low : face == axis->cells ? axis->high : part_way(axis, (double)face);
}

static double half_width(const dg_axis *axis, int64_t cell) {
  return (axis->faces ? axis->faces[cell + 1] - axis->faces[cell] : (axis->high - axis->low) / (double)axis->cells) / 2;
}

double dg_position_in_cell(const dg_axis *axis, int64_t cell, double place) {
  if (fabs(place) == 1) return dg_face_position(axis, cell + (place > 0));
  const double centre =
      axis->faces ? (axis->faces[cell] + axis->faces[cell + 1]) / 2 : part_way(axis, (double)cell + 0.5);
  return centre + place * half_width(axis, cell);
}

void dg_describe_cell(const dg_axis *axis, int64_t cell, double components[DG_AXIS_COMPONENTS]) {
  components[DG_AXIS_CENTRE] = dg_position_in_cell(axis, cell, 0);
  components[DG_AXIS_HALF_WIDTH] = half_width(axis, cell);
  components[DG_AXIS_INVERSE_HALF_WIDTH] = 1 / half_width(axis, cell);
  for (int is_upper = 0; is_upper < 2; is_upper++) {
    components[DG_AXIS_FACE + is_upper] = dg_face_position(axis, cell + is_upper);
    components[DG_AXIS_IS_EDGE + is_upper] = !axis->is_periodic && cell == (is_upper ? axis->cells - 1 : 0);
  }
}

// Axes ----------------------------------------------------------------------------------------------------------------

static void check_span(const char *where, double low, double high, int64_t cells, int real_bytes) {
  const double largest = real_bytes == sizeof(float) ? FLT_MAX : DBL_MAX / (double)cells / 2,
               smallest = real_bytes == sizeof(float) ? FLT_MIN : DBL_MIN;
  if (!(low < high) || isinf(low) || isinf(high))
    dg_raise(DG_ERROR_ARGUMENT, "%s goes from %g to %g; it needs finite positions that rise", where, low, high);
  if (fmax(-low, high) > largest || (high - low) / (double)cells < 2 * smallest)
    dg_raise(DG_ERROR_ARGUMENT, "%s goes from %g to %g, which f%d cannot hold; use other units", where, low, high,
             8 * real_bytes);
}

static void copy_faces(dg_arena *arena, const char *where, const double *faces, int real_bytes, dg_axis *axis) {
  for (int64_t cell = 0; cell < axis->cells; cell++) {
    char place[400];
    const bool is_plain = faces[cell + 1] - faces[cell] > 2 * FLT_MIN && fmax(-faces[cell], faces[cell + 1]) < FLT_MAX;
    if (is_plain) continue;
    snprintf(place, sizeof place, "%s has a cell, number %lld, that", where, (long long)cell);
    check_span(place, faces[cell], faces[cell + 1], 1, real_bytes);
  }
  axis->faces = memcpy(DG_NEW(arena, double, axis->cells + 1), faces, (axis->cells + 1) * sizeof *faces);
  axis->low = faces[0], axis->high = faces[axis->cells];
}

int64_t dg_axis_init(dg_arena *arena, const dg_module_info *module, const dg_domain_info *info, const dg_grid *given,
                     dg_domain *set) {
  const char *name = DG_ITEMS(char, module, module->name), *grid = DG_ITEMS(char, module, info->grid);
  if (!given) dg_raise(DG_ERROR_ARGUMENT, "%s_create: the grid %s is NULL", name, grid);
  const int a = info->axis, ranks = dg_rank_count(*set->sharers), rank = dg_own_rank(*set->sharers);
  char where[300];
  snprintf(where, sizeof where, "%s_create: axis %d of the grid %s", name, a, grid);
  dg_axis axis = {given->cells[a], 0, given->low[a], given->high[a], .is_periodic = given->periodic[a]};
  if (axis.cells < 1 || axis.cells > DG_MOST_ITEMS)
    dg_raise(DG_ERROR_ARGUMENT, "%s cannot have %lld cells", where, (long long)axis.cells);
  if (axis.cells < ranks)
    dg_raise(DG_ERROR_ARGUMENT, "%s has %lld cells, which are too few for %d ranks", where, (long long)axis.cells,
             ranks);
  if (a == 0 && given->ranks && !*set->sharers)
    dg_raise(DG_ERROR_ARGUMENT,
             "%s_create: the grid %s is split among ranks, but every rank needs the whole of a product's later factors",
             name, grid);
  if (given->faces[a])
    copy_faces(arena, where, given->faces[a], module->real_bytes, &axis);
  else
    check_span(where, axis.low, axis.high, axis.cells, module->real_bytes);
  const int64_t each = axis.cells / ranks, spare = axis.cells % ranks;
  axis.first = rank * each + DG_MIN(rank, spare);
  set->axis = DG_COPY(arena, axis);
  return each + (rank < spare);
}

// The order of the rows -----------------------------------------------------------------------------------------------

typedef struct {
  int64_t first[DG_MOST_GRID_AXES], end[DG_MOST_GRID_AXES];
} box;

static void visit_rows(dg_domain *grid, const box *part, int axis, int64_t row, int64_t *turn) {
  if (axis == grid->factor_count - 1) {
    grid->row_turns[row] = *turn;
    grid->row_order[(*turn)++] = row;
    return;
  }
  for (int64_t i = part->first[axis]; i < part->end[axis]; i++)
    visit_rows(grid, part, axis + 1, row * dg_set_along(grid, axis)->count + i, turn);
}

// In columns along the first axis, which are narrow enough for a plane across them to wait in the cache.
static void order_rows(dg_domain *grid, box part, int64_t most_rows, int64_t *turn) {
  int64_t rows = 1;
  int longest = 1;
  for (int axis = 1; axis < grid->factor_count - 1; axis++) {
    rows *= part.end[axis] - part.first[axis];
    if (part.end[axis] - part.first[axis] > part.end[longest] - part.first[longest]) longest = axis;
  }
  if (rows <= most_rows) {
    visit_rows(grid, &part, 0, 0, turn);
    return;
  }
  box lower = part;
  part.first[longest] = lower.end[longest] = (part.first[longest] + part.end[longest]) / 2;
  order_rows(grid, lower, most_rows, turn);
  order_rows(grid, part, most_rows, turn);
}

// In a column that is narrower, most cells would be on its surface.
static int64_t most_rows_in_plane(const dg_module_info *module, const dg_domain *grid) {
  enum { PLANE_BYTES = 512 << 10, NARROWEST = 8 };
  const dg_space_info *spaces = DG_ITEMS(dg_space_info, module, module->spaces);
  int64_t modes = 1, fewest = 1;
  for (const dg_space_info *space = spaces; space < spaces + module->spaces.count; space++)
    if (&grid->domains[space->domain] == grid && space->modes.count) modes = DG_MAX(modes, space->points);
  for (int axis = 2; axis < grid->factor_count; axis++) fewest *= NARROWEST;
  return DG_MAX(PLANE_BYTES / (grid->row_length * modes * grid->real_bytes), fewest);
}

void dg_grid_init(dg_arena *arena, const dg_module_info *module, dg_domain *product) {
  box whole = {0};
  for (int axis = 0; axis < product->factor_count; axis++)
    if (!dg_set_along(product, axis)->axis) return;
  for (int axis = 0; axis < product->factor_count; axis++) whole.end[axis] = dg_set_along(product, axis)->count;
  product->is_grid = true;
  product->cut_count = dg_rank_count(*product->sharers) > 1 ? 2 * product->count / dg_set_along(product, 0)->count : 0;
  product->row_order = DG_NEW(arena, int64_t, product->count / product->row_length);
  product->row_turns = DG_NEW(arena, int64_t, product->count / product->row_length);
  order_rows(product, whole, most_rows_in_plane(module, product), &(int64_t){0});
}

// Cells ---------------------------------------------------------------------------------------------------------------

static int64_t stride_of(const dg_domain *grid, int axis) {
  int64_t stride = 1;
  while (++axis < grid->factor_count) stride *= dg_set_along(grid, axis)->count;
  return stride;
}

int64_t dg_index_along(const dg_domain *grid, int64_t cell, int axis) {
  const dg_domain *set = dg_set_along(grid, axis);
  return set->axis->first + cell / stride_of(grid, axis) % set->count;
}

int64_t dg_first_cell_of(const dg_domain *set) {
  const dg_domain *first = dg_first_set_of(set);
  return first->axis ? first->axis->first * (set->count / first->count) : 0;
}

int64_t dg_next_cell(const dg_domain *grid, int64_t cell, int way) {
  const dg_domain *set = dg_set_along(grid, way / 2);
  const int64_t stride = stride_of(grid, way / 2), step = way % 2 ? stride : -stride;
  if (cell / stride % set->count != (way % 2 ? set->count - 1 : 0)) return cell + step;
  if (set->count < set->axis->cells) return DG_NONE;
  return set->axis->is_periodic ? cell - (set->count - 1) * step : cell;
}

int64_t dg_cell_beyond(const dg_domain *grid, dg_pack_run block, int way) {
  const bool is_from_end = way == 2 * grid->factor_count - 1;
  return dg_next_cell(grid,
                      is_from_end
                          ? dg_element_in_lane(grid, DG_POINT, block.first_pack + block.packs - 1, grid->lanes - 1)
                          : dg_element_in_lane(grid, DG_POINT, block.first_pack, 0),
                      way);
}
