// Sets are dealt into a bucket per lowest node, and each bucket is sorted. That takes linear time, as hashing would,
// but walks memory in the mesh's own order, so it does not slow down when the mesh outgrows the cache.
#include "mesh/alike.h"

#include <stdbool.h>
#include <stdlib.h>

dg_node_sets dg_node_sets_create(dg_arena *arena, int width, int64_t capacity) {
  return (dg_node_sets){.width = width, .nodes = dg_arena_alloc(arena, capacity, width * sizeof(int64_t))};
}

void dg_add_node_set(dg_node_sets *sets, const int64_t *nodes, int count) {
  int64_t *set = &sets->nodes[sets->count++ * sets->width];
  for (int n = 0; n < sets->width; n++) {
    const int64_t node = n < count ? nodes[n] : INT64_MAX;
    int place = n;
    for (; place > 0 && set[place - 1] > node; place--) set[place] = set[place - 1];
    set[place] = node;
  }
}

static int compare_members(const dg_node_sets *sets, int64_t a, int64_t b) {
  const int64_t *left = &sets->nodes[a * sets->width], *right = &sets->nodes[b * sets->width];
  for (int n = 0; n < sets->width; n++)
    if (left[n] != right[n]) return left[n] < right[n] ? -1 : 1;
  return 0;
}

static int compare_sets(const void *left, const void *right, void *sets) {
  const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
  const int order = compare_members(sets, a, b);
  return order ? order : DG_COMPARE(a, b);
}

int64_t *dg_first_alike(dg_arena *arena, dg_node_sets sets, int64_t node_count) {
  int64_t *starts = DG_NEW(arena, int64_t, node_count + 1), *sorted = DG_NEW(arena, int64_t, sets.count);
  for (int64_t s = 0; s < sets.count; s++) starts[sets.nodes[s * sets.width]]++;
  for (int64_t n = 0; n < node_count; n++) starts[n + 1] += starts[n];
  for (int64_t s = sets.count - 1; s >= 0; s--) sorted[--starts[sets.nodes[s * sets.width]]] = s;

  int64_t *firsts = DG_NEW(arena, int64_t, sets.count);
  for (int64_t n = 0; n < node_count; n++) {
    qsort_r(&sorted[starts[n]], starts[n + 1] - starts[n], sizeof *sorted, compare_sets, &sets);
    for (int64_t i = starts[n]; i < starts[n + 1]; i++) {
      const bool repeats = i > starts[n] && !compare_members(&sets, sorted[i - 1], sorted[i]);
      firsts[sorted[i]] = repeats ? firsts[sorted[i - 1]] : sorted[i];
    }
  }
  return firsts;
}
