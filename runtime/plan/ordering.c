// Orders elements by repeated bisection of their centres: first into compact tiles, so that a run of the order makes a
// good part for a thread, and then each tile into planes and rows, so that few values wait for a neighbour at a time.
// Cuts fall into gaps between layers of elements, where there are any.
#include <math.h>

#include "plan/domain.h"

#include <stdlib.h>
enum { BINS = 16 };

typedef struct {
  float x[3], size[3];
  int64_t element;
} centre;

typedef struct {
  float low, high, mean, size; // of the centres, and the mean size of an element
} spread;

static spread spread_along(const centre *centres, int64_t count, int axis) {
  spread along = {INFINITY, -INFINITY};
  double sum = 0, sizes = 0;
  for (const centre *each = centres; each < centres + count; each++) {
    along.low = DG_MIN(along.low, each->x[axis]);
    along.high = DG_MAX(along.high, each->x[axis]);
    sum += each->x[axis];
    sizes += each->size[axis];
  }
  along.mean = (float)(sum / (double)count);
  along.size = (float)(sizes / (double)count);
  return along;
}

static float layers_in(spread along) { return (along.high - along.low) / along.size + 1; }

// The middle of the emptiest bin within an element of the mean.
static float find_gap(const centre *centres, int64_t count, int axis, spread along) {
  const float reach = DG_MIN(along.size * 0.6F, DG_MIN(along.mean - along.low, along.high - along.mean));
  const float start = along.mean - reach, width = 2 * reach / BINS;
  int64_t bins[BINS] = {0};
  for (const centre *each = centres; each < centres + count; each++) {
    const float bin = (each->x[axis] - start) / width;
    if (bin >= 0 && bin < BINS) bins[(int)bin]++;
  }
  int emptiest = BINS / 2;
  for (int bin = 0; bin < BINS; bin++)
    if (bins[bin] < bins[emptiest]) emptiest = bin;
  return start + ((float)emptiest + 0.5F) * width;
}

static int64_t partition(centre *centres, int64_t count, int axis, float cut) {
  int64_t below = 0;
  for (int64_t i = 0; i < count; i++) {
    if (!(centres[i].x[axis] < cut)) continue;
    const centre moved = centres[i];
    centres[i] = centres[below];
    centres[below++] = moved;
  }
  return below;
}

static int axis_to_cut(const spread *spreads, int dim, int64_t count) {
  const int64_t tile = getenv("TILE") ? atoi(getenv("TILE")) : 6000;
  int axis = dim - 1;
  for (int d = dim - 2; d >= 0; d--)
    if (count > tile ? layers_in(spreads[d]) > 1.1 * layers_in(spreads[axis]) : layers_in(spreads[axis]) < 1.6)
      axis = d;
  return axis;
}

static void bisect(centre *centres, int64_t count, int dim, int depth) {
  enum { DEEPEST = 200 }; // only a mesh graded beyond all reason gets there
  if (count < 2 || depth == DEEPEST) return;
  spread spreads[3] = {0};
  for (int d = 0; d < dim && d < 3; d++) spreads[d] = spread_along(centres, count, d);
  const int axis = axis_to_cut(spreads, dim, count);
  int64_t below = partition(centres, count, axis, find_gap(centres, count, axis, spreads[axis]));
  if (below == 0 || below == count) below = count / 2;
  bisect(centres, below, dim, depth + 1);
  bisect(centres + below, count - below, dim, depth + 1);
}

// In units of the first element's size, from its first vertex, so that single precision will do.
static centre centre_of(const dg_mesh *mesh, int64_t element, const double *origin, double unit) {
  const int64_t *nodes = &mesh->connectivity[mesh->elements[element].first_node];
  const int vertices = dg_shapes[mesh->elements[element].shape].vertex_count;
  centre own = {.element = element};
  for (int d = 0; d < mesh->dim && d < 3; d++) {
    double low = INFINITY, high = -INFINITY;
    for (int v = 0; v < vertices; v++) {
      const double x = (mesh->coords[nodes[v] * mesh->dim + d] - origin[d]) / unit;
      low = DG_MIN(low, x), high = DG_MAX(high, x);
    }
    own.x[d] = (float)((low + high) / 2);
    own.size[d] = (float)(high - low);
  }
  return own;
}

int64_t *dg_order_elements(dg_arena *scratch, const dg_mesh *mesh) {
  const double *origin = &mesh->coords[mesh->connectivity[0] * mesh->dim],
               *next = &mesh->coords[mesh->connectivity[1] * mesh->dim];
  double unit = 0;
  for (int d = 0; d < mesh->dim; d++) unit += fabs(next[d] - origin[d]);
  centre *centres = DG_NEW(scratch, centre, mesh->element_count);
  for (int64_t e = 0; e < mesh->element_count; e++) centres[e] = centre_of(mesh, e, origin, unit);
  if (!getenv("ID")) bisect(centres, mesh->element_count, mesh->dim, 0);
  int64_t *order = DG_NEW(scratch, int64_t, mesh->element_count);
  for (int64_t rank = 0; rank < mesh->element_count; rank++) order[rank] = centres[rank].element;
  return order;
}
