// Which elements have each point of a nodal space whose nodes include those of its faces. Elements share a point if a
// path through faces that all have it leads from one to the other. So a periodic side joins them, and a wall does not.
#pragma once

#include "plan/layout/domain.h"
#include "plan/layout/space.h"

// One element's point. On another rank, `element` is its place among the points that this rank gets from there.
typedef struct {
  int64_t element;
  int point, rank;
  double share; // its weight, over the sum of that and those before it
} dg_sharer;

// In the order of their tags, so that every rank has the same.
typedef struct {
  dg_sharer *items;
  int count;
} dg_sharers;

// The points that this rank and another send each other.
typedef struct {
  DG_LIST(dg_sharer) sent;
  int64_t received;
} dg_trade;

typedef struct dg_sharing {
  int rank;
  const int64_t *first_points; // [element]
  const dg_sharers **of_point; // NULL if one element has it alone
  dg_trade *trades;            // [rank]
} dg_sharing;

// All the ranks of the space's mesh call this, under dg_collectively. `weights` has one for each point of the turned
// elements, or is NULL if they are equal.
const dg_sharing *dg_find_sharing(dg_arena *arena, const dg_space *space, const double *weights);

static inline const dg_sharers *dg_sharers_of(const dg_space *space, int64_t element, int point) {
  return space->sharing->of_point[space->sharing->first_points[element] + point];
}
