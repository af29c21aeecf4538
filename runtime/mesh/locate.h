// The maps of a draft's elements, forwards and backwards, at points that are not known beforehand.
#pragma once

#include "mesh/draft.h"

typedef struct dg_locator dg_locator;

// Calls for one element are cheapest in a row.
dg_locator *dg_locator_create(dg_draft *draft);

// The position of the point `s` of a face, and the outward unit normal there.
dg_position dg_point_on_side(dg_locator *self, dg_draft_side side, const double *s, dg_position *normal);

// How far off an element of a surface a position still counts as in it.
static inline double dg_thickness_of(const dg_draft *draft, int64_t element) {
  return draft->is_surface ? 10 * dg_tolerance_of(draft, element) : 0;
}

// Whether the position is in the element or on its surface. If so, `faces` gets a bit for each face that it is on.
bool dg_locate(dg_locator *self, int64_t element, dg_position position, unsigned *faces);
