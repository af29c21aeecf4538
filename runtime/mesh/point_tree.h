// Finds those of many points that lie in a box.
#pragma once

#include "mesh/draft.h"

typedef struct {
  dg_position low, high;
} dg_bounds;

static inline dg_bounds dg_no_bounds(void) {
  return (dg_bounds){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};
}

static inline void dg_include(dg_bounds *bounds, dg_position point) {
  for (int d = 0; d < 3; d++) {
    bounds->low.x[d] = DG_MIN(bounds->low.x[d], point.x[d]);
    bounds->high.x[d] = DG_MAX(bounds->high.x[d], point.x[d]);
  }
}

static inline bool dg_bounds_meet(const dg_bounds *a, const dg_bounds *b) {
  for (int d = 0; d < 3; d++)
    if (a->high.x[d] < b->low.x[d] || b->high.x[d] < a->low.x[d]) return false;
  return true;
}

typedef struct {
  dg_position position;
  const void *owner;
} dg_tree_point;

typedef struct dg_point_tree dg_point_tree;

// Reorders the points, and keeps them.
const dg_point_tree *dg_point_tree_create(dg_arena *arena, dg_tree_point *points, int64_t count);

void dg_visit_points(const dg_point_tree *tree, const dg_bounds *box, void (*visit)(void *context, const void *owner),
                     void *context);
