// Each branch halves the box round its points, across the longest side.
#include "mesh/point_tree.h"

enum { LEAF_POINTS = 16 };

struct dg_point_tree {
  dg_bounds bounds;
  const dg_tree_point *points;
  int64_t count;
  const dg_point_tree *halves[2]; // NULL in a leaf
};

// Moves the points of the lower half to the front, and returns their number.
static int64_t split(const dg_bounds *bounds, dg_tree_point *points, int64_t count) {
  const dg_position sides = dg_moved(bounds->high, -1, bounds->low);
  int axis = 0;
  for (int d = 1; d < 3; d++)
    if (sides.x[d] > sides.x[axis]) axis = d;
  const double middle = bounds->low.x[axis] + sides.x[axis] / 2;
  int64_t lower = 0;
  for (int64_t i = 0; i < count; i++) {
    const dg_tree_point point = points[i];
    if (point.position.x[axis] < middle) points[i] = points[lower], points[lower++] = point;
  }
  return lower;
}

const dg_point_tree *dg_point_tree_create(dg_arena *arena, dg_tree_point *points, int64_t count) {
  dg_point_tree *tree = DG_COPY(arena, (dg_point_tree){dg_no_bounds(), points, count});
  for (int64_t i = 0; i < count; i++) dg_include(&tree->bounds, points[i].position);
  const int64_t lower = count > LEAF_POINTS ? split(&tree->bounds, points, count) : 0;
  if (lower == 0 || lower == count) return tree;
  tree->halves[0] = dg_point_tree_create(arena, points, lower);
  tree->halves[1] = dg_point_tree_create(arena, points + lower, count - lower);
  return tree;
}

void dg_visit_points(const dg_point_tree *tree, const dg_bounds *box, void (*visit)(void *context, const void *owner),
                     void *context) {
  if (!dg_bounds_meet(&tree->bounds, box)) return;
  if (tree->halves[0]) {
    for (int h = 0; h < 2; h++) dg_visit_points(tree->halves[h], box, visit, context);
    return;
  }
  for (const dg_tree_point *point = tree->points; point < tree->points + tree->count; point++)
    if (dg_bounds_meet(&(dg_bounds){point->position, point->position}, box)) visit(context, point->owner);
}
