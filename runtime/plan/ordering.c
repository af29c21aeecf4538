// Recursive coordinate bisection of the elements' centres. Any run of the result is a compact region, so it gives each
// thread its part, and keeps the values that wait for a neighbour few at every level of cache.
#include <math.h>

#include "plan/domain.h"

typedef struct {
  float x[3];
  int64_t element;
} centre;

static bool precedes(const centre *a, const centre *b, int axis) {
  return a->x[axis] != b->x[axis] ? a->x[axis] < b->x[axis] : a->element < b->element;
}

// Quickselect: moves the `half` lowest centres to the front.
static void select_lowest(centre *centres, int64_t count, int64_t half, int axis) {
  uint64_t random = 1;
  for (int64_t low = 0, high = count - 1; low < high;) {
    random = random * 6364136223846793005U + 1442695040888963407U;
    const centre pivot = centres[low + (int64_t)((random >> 20) % (high - low + 1))];
    int64_t i = low, j = high;
    while (i <= j) {
      while (precedes(&centres[i], &pivot, axis)) i++;
      while (precedes(&pivot, &centres[j], axis)) j--;
      if (i > j) break;
      const centre moved = centres[i];
      centres[i++] = centres[j];
      centres[j--] = moved;
    }
    if (half > j && half < i) return;
    if (half <= j) high = j;
    if (half >= i) low = i;
  }
}

static int longest_axis(const centre *centres, int64_t count) {
  float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
  for (const centre *each = centres; each < centres + count; each++)
    for (int d = 0; d < 3; d++) low[d] = DG_MIN(low[d], each->x[d]), high[d] = DG_MAX(high[d], each->x[d]);
  int axis = 0;
  for (int d = 1; d < 3; d++)
    if (high[d] - low[d] >= high[axis] - low[axis]) axis = d;
  return axis;
}

static void bisect(centre *centres, int64_t count, int lanes) {
  if (count < 2) return;
  const int64_t half = count > lanes ? dg_ceil_div(count / 2, lanes) * lanes : count / 2;
  select_lowest(centres, count, half, longest_axis(centres, count));
  bisect(centres, half, lanes);
  bisect(centres + half, count - half, lanes);
}

int64_t *dg_order_elements(dg_arena *scratch, const dg_mesh *mesh, int lanes) {
  centre *centres = DG_NEW(scratch, centre, mesh->element_count);
  for (int64_t e = 0; e < mesh->element_count; e++) {
    const int64_t *nodes = &mesh->connectivity[mesh->elements[e].first_node];
    const int vertices = dg_shapes[mesh->elements[e].shape].vertex_count;
    centres[e].element = e;
    for (int d = 0; d < mesh->dim; d++) {
      double sum = 0;
      for (int v = 0; v < vertices; v++) sum += mesh->coords[nodes[v] * mesh->dim + d] - mesh->coords[d];
      centres[e].x[d] = (float)(sum / vertices);
    }
  }
  bisect(centres, mesh->element_count, lanes);
  int64_t *order = DG_NEW(scratch, int64_t, mesh->element_count);
  for (int64_t rank = 0; rank < mesh->element_count; rank++) order[rank] = centres[rank].element;
  return order;
}
