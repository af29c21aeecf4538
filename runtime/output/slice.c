#include "output/slice.h"

#include <math.h>
#include <string.h>

#include "element/basis.h"
#include "element/points.h"
#include "output/lagrange_cell.h"
#include "plan/layout/grid.h"

#define REFUSE(format, ...) DG_REFUSE_OUTPUTS(outputs, format, ##__VA_ARGS__)

static bool is_fixed(const dg_output *output, int axis) { return output->slice && output->slice->fixed[axis]; }

dg_free_axes dg_free_axes_of(const dg_output *output) {
  const dg_domain *grid = output->field->space->domain;
  dg_free_axes found = {0};
  for (int axis = 0; axis < grid->factor_count; axis++) {
    if (is_fixed(output, axis)) continue;
    found.numbers[found.count] = axis;
    found.axes[found.count++] = dg_set_along(grid, axis)->axis;
  }
  return found;
}

void dg_split_cell_number(const dg_free_axes *free_axes, int64_t cell, int64_t *indices) {
  for (int a = free_axes->count - 1; a >= 0; cell /= free_axes->axes[a--]->cells)
    indices[a] = cell % free_axes->axes[a]->cells;
}

// Checks --------------------------------------------------------------------------------------------------------------

static void check_position(const dg_outputs *outputs, const dg_output *output, int number) {
  const dg_domain *grid = output->field->space->domain;
  if (number >= grid->factor_count)
    REFUSE("the slice of \"%s\" fixes axis %d, but the last axis of %s is %d", output->name, number, grid->name,
           grid->factor_count - 1);
  const dg_axis *axis = dg_set_along(grid, number)->axis;
  const double at = output->slice->at[number];
  if (!(at >= axis->low && at <= axis->high))
    REFUSE("the slice of \"%s\" is at %.15g on axis %d of %s, which goes from %.15g to %.15g", output->name, at, number,
           grid->name, axis->low, axis->high);
}

static bool have_same_cells(const dg_axis *a, const dg_axis *b) {
  if (a->cells != b->cells) return false;
  for (int64_t face = 0; a != b && face <= a->cells; face++)
    if (dg_face_position(a, face) != dg_face_position(b, face)) return false;
  return true;
}

void dg_check_slice(const dg_outputs *outputs, const dg_output *output) {
  for (int axis = 0; axis < DG_MOST_GRID_AXES; axis++)
    if (is_fixed(output, axis)) check_position(outputs, output, axis);
  const dg_output *first = outputs->items;
  const dg_free_axes own = dg_free_axes_of(output), wanted = dg_free_axes_of(first);
  if (own.count < 1 || own.count > 3)
    REFUSE("\"%s\" extends along %d axes of %s, and a file takes 1 to 3; give it a slice that leaves so many",
           output->name, own.count, output->field->space->domain->name);
  if (own.count != wanted.count)
    REFUSE("\"%s\" and \"%s\" extend along %d and %d axes; write a file for each", first->name, output->name,
           wanted.count, own.count);
  for (int a = 0; a < own.count; a++)
    if (!have_same_cells(own.axes[a], wanted.axes[a]))
      REFUSE("axis %d of \"%s\" and axis %d of \"%s\" have different cells; write a file for each", wanted.numbers[a],
             first->name, own.numbers[a], output->name);
}

// A field along one axis ----------------------------------------------------------------------------------------------

// Every mode or point is a product of one function along each axis: a Legendre polynomial, or the Lagrange polynomial
// of a Gauss point. These count those functions, tell which one a mode or point has, and evaluate them.
static int functions_on_axis(const dg_space *space) {
  return space->site == DG_AT_ITEMS ? 1 : space->info->axis_points ? space->info->axis_points : space->info->order + 1;
}

static int function_along(const dg_space *space, int point, int axis) {
  if (space->exponents) return space->exponents[point * space->domain->factor_count + axis];
  while (axis--) point /= functions_on_axis(space);
  return point % functions_on_axis(space);
}

// [place][function]
static dg_matrix functions_at(dg_arena *arena, const dg_space *space, dg_matrix places) {
  const int degree = functions_on_axis(space) - 1;
  if (!space->exponents)
    return dg_lagrange(arena, DG_LINE, degree, dg_line_rule(arena, DG_GAUSS, degree).points, places, DG_VALUE);
  const dg_matrix modes = dg_modes(arena, DG_LINE, degree, places, DG_VALUE),
                  at_end = dg_modes(arena, DG_LINE, degree, (dg_matrix){1, 1, &(double){1}}, DG_VALUE);
  for (int p = 0; p < places.rows; p++)
    for (int e = 0; e <= degree; e++) dg_row(modes, p)[e] *= sqrt(e + 0.5) / at_end.entries[e];
  return modes;
}

int dg_degree_of(const dg_output *output) { return functions_on_axis(output->field->space) - 1; }

// Slicing -------------------------------------------------------------------------------------------------------------

// A face belongs to the cell above it, if there is one.
static int64_t cell_at(const dg_axis *axis, double position) {
  int64_t low = 0, high = axis->cells;
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    *(dg_face_position(axis, middle) <= position ? &low : &high) = middle;
  }
  return low;
}

static void fix_axis(dg_arena *arena, dg_slicer *slicer, int number) {
  const dg_space *space = slicer->output->field->space;
  const dg_axis *axis = dg_set_along(space->domain, number)->axis;
  const double at = slicer->output->slice->at[number];
  const int64_t cell = slicer->indices[number] = cell_at(axis, at);
  const double low = dg_face_position(axis, cell), high = dg_face_position(axis, cell + 1);
  double place = high > low ? 2 * (at - low) / (high - low) - 1 : 0;
  const double *functions = functions_at(arena, space, (dg_matrix){1, 1, &place}).entries;
  for (int p = 0; p < space->points[DG_POINT]; p++) slicer->weights[p] *= functions[function_along(space, p, number)];
}

dg_slicer dg_slicer_of(dg_arena *arena, const dg_output *output, int cell_order) {
  const dg_space *space = output->field->space;
  const int points = space->points[DG_POINT];
  dg_slicer made = {output, dg_free_axes_of(output), .inputs = DG_NEW(arena, int, points),
                    .weights = DG_NEW(arena, double, points)};
  for (int p = 0; p < points; p++) {
    made.weights[p] = 1;
    for (int a = made.free_axes.count - 1; a >= 0; a--)
      made.inputs[p] = made.inputs[p] * functions_on_axis(space) + function_along(space, p, made.free_axes.numbers[a]);
  }
  for (int axis = 0; axis < space->domain->factor_count; axis++)
    if (is_fixed(output, axis)) fix_axis(arena, &made, axis);
  const dg_matrix along = functions_at(arena, space, dg_lagrange_cell_nodes(arena, DG_LINE, cell_order));
  made.resampler = dg_axis_resampler(arena, dg_shape_along(&made.free_axes), along, cell_order, dg_count_of(output));
  return made;
}

// Among this rank's cells of the whole grid, or DG_NONE.
static int64_t item_of(const dg_slicer *slicer, int64_t cell) {
  const dg_domain *grid = slicer->output->field->space->domain;
  int64_t free_indices[DG_MOST_GRID_AXES] = {0}, item = 0;
  dg_split_cell_number(&slicer->free_axes, cell, free_indices);
  for (int axis = 0, a = 0; axis < grid->factor_count; axis++) {
    const dg_domain *set = dg_set_along(grid, axis);
    const int64_t index =
        (is_fixed(slicer->output, axis) ? slicer->indices[axis] : free_indices[a++]) - set->axis->first;
    if (index < 0 || index >= set->count) return DG_NONE;
    item = item * set->count + index;
  }
  return item;
}

void dg_slice_cell(const dg_slicer *slicer, const double *values, int64_t cell, int width, double *rows) {
  const dg_field *field = slicer->output->field;
  const int count = dg_count_of(slicer->output), points = field->space->points[DG_POINT];
  const int64_t item = item_of(slicer, cell);
  if (item == DG_NONE) return;
  values += item * points * field->components;
  if (dg_is_per_cell(slicer->output)) {
    memcpy(rows, values, count * sizeof *rows);
    return;
  }
  double *inputs = dg_resampler_input(&slicer->resampler);
  memset(inputs, 0, (size_t)slicer->resampler.from_count * count * sizeof *inputs);
  for (int64_t p = 0; p < points; p++)
    for (int c = 0; c < count; c++)
      inputs[(int64_t)slicer->inputs[p] * count + c] += slicer->weights[p] * values[p * field->components + c];
  dg_resample(&slicer->resampler, width, rows);
}
