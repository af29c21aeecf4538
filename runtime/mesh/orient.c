// Samples the Jacobian of each element on a lattice twice as fine as its nodes. Negative throughout, the element is
// left-handed and is mirrored; any other lack of positivity is an error. This is exact for straight simplices, quads
// and pyramids. In other elements a fold that is thinner than the lattice can go unseen.
#include <inttypes.h>
#include <string.h>

#include "element/basis.h"
#include "mesh/draft.h"

enum { MAX_NODES = 125 }; // of a hex of the highest order
_Static_assert(DG_MAX_GEOMETRY_ORDER == 4, "MAX_NODES is out of date");

// Of an element that is scaled to unit size.
static const double least_jacobian = 1e-14, least_bend = 1e-9;

typedef struct {
  int count;
  dg_matrix slopes;    // [node][reference axis][sample]
  dg_matrix jacobians; // [physical axis][reference axis][sample], of the element at hand
} samples;

static samples make_samples(dg_draft *draft, dg_shape shape, int order) {
  dg_arena *arena = &draft->scratch;
  const dg_matrix nodes = dg_layout_of(draft, shape, order)->nodes;
  dg_matrix points = dg_geometry_nodes(arena, shape, 2 * order);
  if (nodes.rows == draft->dim + 1) points.rows = 1; // the map is affine

  const samples made = {points.rows, dg_zeros(arena, nodes.rows, draft->dim * points.rows),
                        dg_zeros(arena, draft->dim, draft->dim * points.rows)};
  for (int a = 0; a < draft->dim; a++) {
    const dg_matrix slopes = dg_sharpened(arena, dg_lagrange(arena, shape, order, nodes, points, a));
    for (int s = 0; s < points.rows; s++)
      for (int n = 0; n < nodes.rows; n++) dg_row(made.slopes, n)[a * points.rows + s] = dg_row(slopes, s)[n];
  }
  return made;
}

// Fills x[axis][node] with the element's first `count` nodes, moved to the origin and scaled to unit size.
static dg_matrix normalized_nodes(const dg_draft *draft, int64_t element, int count, double *x) {
  const int64_t *nodes = dg_nodes_of(draft, element);
  const dg_position *positions = draft->nodes.items, origin = positions[nodes[0]];
  double size = 0;
  for (int n = 1; n < count; n++) size = DG_MAX(size, dg_distance(positions[nodes[n]], origin));
  const double scale = size > 0 ? 1 / size : 0;
  for (int d = 0; d < draft->dim; d++)
    for (int n = 0; n < count; n++) x[d * count + n] = (positions[nodes[n]].x[d] - origin.x[d]) * scale;
  return (dg_matrix){draft->dim, count, x};
}

// Most elements of a curved mesh are not curved, and so need few samples.
static int order_in_effect(dg_draft *draft, int64_t e) {
  const dg_element *element = &draft->elements.items[e];
  if (element->order == 1) return 1;
  const dg_matrix straight = dg_raise_order(draft, element->shape, 1, element->order);
  double storage[3 * MAX_NODES] = {0};
  const dg_matrix x = normalized_nodes(draft, e, straight.rows, storage);
  for (int n = straight.columns; n < straight.rows; n++)
    for (int d = 0; d < x.rows; d++) {
      double bend = dg_row(x, d)[n];
      for (int v = 0; v < straight.columns; v++) bend -= dg_row(straight, n)[v] * dg_row(x, d)[v];
      if (fabs(bend) > least_bend) return element->order;
    }
  return 1;
}

static double jacobian_at(const samples *at, int s) {
  const int dim = at->jacobians.rows;
  dg_position rows[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
  for (int d = 0; d < 3; d++)
    for (int a = 0; a < 3; a++)
      if (d < dim && a < dim) rows[d].x[a] = dg_row(at->jacobians, d)[a * at->count + s];
  return dg_determinant(rows);
}

static void mirror(dg_draft *draft, int64_t e) {
  const dg_layout *layout = dg_layout_of(draft, draft->elements.items[e].shape, draft->elements.items[e].order);
  int64_t *nodes = dg_nodes_of(draft, e), before[MAX_NODES];
  memcpy(before, nodes, layout->nodes.rows * sizeof *nodes);
  for (int n = 0; n < layout->nodes.rows; n++) nodes[n] = before[layout->mirrored[n]];
}

static void orient(dg_draft *draft, int64_t e, const samples *at) {
  double storage[3 * MAX_NODES];
  dg_multiply(normalized_nodes(draft, e, at->slopes.rows, storage), at->slopes, at->jacobians);
  int positive = 0, negative = 0;
  for (int s = 0; s < at->count; s++) {
    const double jacobian = jacobian_at(at, s);
    positive += jacobian > least_jacobian;
    negative += jacobian < -least_jacobian;
  }
  const dg_element *element = &draft->elements.items[e];
  if (negative == at->count)
    mirror(draft, e);
  else if (positive < at->count)
    DG_REFUSE(draft, DG_ERROR_MESH, "element %" PRId64 ", a %s, is %s", element->tag, dg_shapes[element->shape].name,
              positive && negative ? "tangled: its Jacobian changes sign" : "degenerate: its Jacobian vanishes");
}

void dg_orient_elements(dg_draft *draft) {
  samples known[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1] = {0};
  for (int64_t e = 0; e < draft->elements.count; e++) {
    const dg_shape shape = draft->elements.items[e].shape;
    const int order = order_in_effect(draft, e);
    if (!known[shape][order].count) known[shape][order] = make_samples(draft, shape, order);
    orient(draft, e, &known[shape][order]);
  }
}
