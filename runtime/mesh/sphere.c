// dg_mesh_sphere: the equiangular cubed sphere. Its nodes are those of a lattice on the surface of a cube, and a node's
// place there gives both its number and its position, whichever panel asks.
#include <inttypes.h>

#include "mesh/draft.h"

enum { PANELS = 6, MOST_CELLS = 1 << 20 };

typedef struct {
  int64_t cells, last; // the second is the highest index of a node along an axis
  int order;
  double radius;
} cube;

static cube checked_cube(const char *caller, const dg_sphere *sphere) {
  if (!sphere) dg_raise(DG_ERROR_ARGUMENT, "%s: the sphere is NULL", caller);
  if (sphere->cells < 1)
    dg_raise(DG_ERROR_ARGUMENT, "%s: cells is %" PRId64 ", but must be at least 1", caller, sphere->cells);
  if (sphere->order < 0 || sphere->order > DG_MAX_GEOMETRY_ORDER)
    dg_raise(DG_ERROR_ARGUMENT, "%s: the order is %d, but geometry orders run to %d", caller, sphere->order,
             DG_MAX_GEOMETRY_ORDER);
  if (!(sphere->radius >= 0 && isfinite(sphere->radius)))
    dg_raise(DG_ERROR_ARGUMENT, "%s: the radius is %g, but must be positive and finite", caller, sphere->radius);
  if (sphere->cells > MOST_CELLS)
    dg_raise(DG_ERROR_MEMORY, "%s: %" PRId64 " cells along a panel do not fit in memory", caller, sphere->cells);
  const int order = DG_MAX(sphere->order, 1);
  return (cube){sphere->cells, sphere->cells * order, order, sphere->radius > 0 ? sphere->radius : 1};
}

// Nodes ---------------------------------------------------------------------------------------------------------------

// The bottom and the top come first, and then each ring between them.
static int64_t number_at(const cube *of, const int64_t at[3]) {
  const int64_t last = of->last, side = last + 1;
  if (at[2] == 0 || at[2] == last) return (at[2] / last * side + at[1]) * side + at[0];
  const int64_t round = at[1] == 0 || at[0] == last ? at[0] + at[1] : 4 * last - at[0] - at[1];
  return 2 * side * side + (at[2] - 1) * 4 * last + round;
}

static dg_position position_at(const cube *of, const int64_t at[3]) {
  dg_position on_cube;
  for (int d = 0; d < 3; d++) {
    const double share = (double)(2 * at[d] - of->last) / (double)of->last;
    on_cube.x[d] = fabs(share) == 1 ? share : tan(M_PI / 4 * share);
  }
  return dg_moved((dg_position){0}, of->radius, dg_unit(on_cube));
}

// Elements ------------------------------------------------------------------------------------------------------------

// The panels face +x, +y, +z, -x, -y and -z, so each touches the next. Seen from outside, all are right-handed.
static void place_on_panel(const cube *of, int panel, int64_t i, int64_t j, int64_t at[3]) {
  const bool is_low = panel >= 3;
  at[panel % 3] = is_low ? 0 : of->last;
  at[(panel + 1) % 3] = is_low ? j : i;
  at[(panel + 2) % 3] = is_low ? i : j;
}

// With `numbers`, each element gets nodes of its own, which the ranks then unite.
static void add_cell(dg_draft *draft, const cube *of, int panel, int64_t i, int64_t j, int64_t *numbers) {
  const dg_matrix xi = dg_layout_of(draft, DG_QUAD, of->order)->nodes;
  int64_t *nodes = dg_add_element(draft, (panel * of->cells + j) * of->cells + i + 1, DG_QUAD, of->order);
  for (int n = 0; n < xi.rows; n++) {
    int64_t at[3];
    place_on_panel(of, panel, i * of->order + lround((dg_row(xi, n)[0] + 1) / 2 * of->order),
                   j * of->order + lround((dg_row(xi, n)[1] + 1) / 2 * of->order), at);
    nodes[n] = numbers ? &nodes[n] - draft->connectivity.items : number_at(of, at);
    if (numbers) numbers[nodes[n]] = number_at(of, at);
    draft->nodes.items[nodes[n]] = position_at(of, at);
  }
}

// Each part is a run of a path that goes up and down strips of the panels. A strip is about a square part wide.
void dg_add_sphere(dg_draft *draft, const dg_sphere *sphere, int part, int parts) {
  const cube of = checked_cube(draft->caller, sphere);
  const int64_t side = of.cells, total = PANELS * side * side;
  const int64_t first = total / parts * part + DG_MIN(part, total % parts),
                count = total / parts + (part < total % parts);
  const int64_t width = dg_ceil_div(side, DG_MAX(llround(sqrt((double)parts / PANELS)), 1));
  draft->source = "the sphere mesh";
  draft->dim = 3, draft->is_surface = true;
  DG_RESERVE(&draft->scratch, draft->elements, count);
  DG_RESERVE(&draft->scratch, draft->connectivity, count * (of.order + 1) * (of.order + 1));
  draft->nodes.count = parts > 1 ? draft->connectivity.capacity : PANELS * of.last * of.last + 2;
  DG_RESERVE(&draft->scratch, draft->nodes, draft->nodes.count);
  int64_t *numbers = parts > 1 ? DG_NEW(&draft->scratch, int64_t, draft->nodes.count) : NULL;
  draft->node_tags = numbers;

  for (int64_t step = first; step < first + count; step++) {
    const int64_t in_panel = step % (side * side), strip = in_panel / (width * side),
                  in_strip = in_panel % (width * side);
    const int64_t own_width = DG_MIN(width, side - strip * width), row = in_strip / own_width;
    add_cell(draft, &of, (int)(step / (side * side)), strip * width + in_strip % own_width,
             strip % 2 ? side - 1 - row : row, numbers);
  }
}

static void fill_from_sphere(dg_draft *draft, const void *sphere) {
  draft->caller = "dg_mesh_sphere";
  dg_add_sphere(draft, sphere, 0, 1);
}

dg_status dg_mesh_sphere(const dg_sphere *sphere, dg_mesh **mesh) {
  return dg_build_mesh(fill_from_sphere, sphere, mesh);
}
