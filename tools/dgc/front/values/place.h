// Where a value varies: nowhere, per item, over a space's points, or over its faces.
#pragma once

#include "grids.h"
#include "stacks.h"

// A site, with its space at hand. The faces of a mesh itself are a place that no field has: what is there, such as
// on(wall), takes the faces of whichever space it meets. So it is with the faces of a mesh's levels.
typedef struct {
  const space_info *space; // NULL for a uniform value
  bool faces;
} place;

#define UNIFORM ((place){NULL, false})

static inline bool same_place(place a, place b) { return a.space == b.space && a.faces == b.faces; }
static inline bool is_uniform(place at) { return !at.space; }
static inline bool has_points(place at) { return at.space && !is_domain(at.space); }
static inline bool has_geometry(place at) { return at.space && at.space->nodal; }
static inline bool has_faces(place at) { return has_geometry(at) || has_grid_faces(at.space); }
static inline bool has_basis(place at) { return at.space && at.space->basis.dim; }
static inline bool is_modal_place(place at) { return at.space && is_modal(at.space); }
static inline bool is_per_item(place at) { return at.space && !has_points(at) && !at.faces; }
static inline bool has_levels(place at) { return at.space && at.space->levels; }
static inline bool is_stacked(place at) { return at.space && at.space->is_stacked; }
static inline bool is_per_level(place at) { return has_levels(at) && is_domain(at.space->over); }
static inline bool can_hold_field(place at) {
  return is_per_item(at) || (has_points(at) && !(at.faces && is_per_level(at)));
}
static inline place flat_place(place at) { return (place){flat_of(at.space), at.faces}; }
static inline place columns_place(place at) { return (place){columns_of(at.space), at.faces}; }
static inline site site_at(place at) { return (site){at.space ? at.space->name : NULL, at.faces}; }

// Whether a value at `from` is also a value at `to`.
bool broadcasts(place from, place to);

// The one of the two that the other broadcasts to, or the smallest product of which both are factors. Fails if there is
// none.
place common_place(place a, place b, MlirLocation at);

// "V", "faces(V)" or "real".
const char *place_spelling(place at);

// "; " and how to carry a value from one place to the other, or "" if nothing does.
const char *way_between(place from, place to);
