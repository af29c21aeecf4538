// Where a value varies: nowhere, per item, over a space's points, or over its faces.
#pragma once

#include "declarations.h"

typedef enum { SPACE_MESH, SPACE_SET, SPACE_NODAL, SPACE_QUADRATURE, SPACE_POINTS, SPACE_MODAL } space_kind;

typedef LIST(const struct space *) space_list;

typedef struct space {
  space_kind kind;
  const char *name;
  const struct space *domain; // its mesh or set; itself if it is one
  const struct space *nodal;  // the space of its basis; itself if it is nodal, and NULL if it has none
  int dim;                    // 0 on a set
  unsigned shapes;
  int levels;              // or 0
  MlirValue boundary_code; // of a mesh: stands for dg.geometry boundary until the space of the faces is known
  modal_basis basis;       // of a modal space, or of the one that a quadrature is over
  space_list factors;      // of a product: sets that are none
  space_list *products;    // that have been declared so far; NULL unless it is on a set
} space;

// A site, with its space at hand. The faces of a mesh itself are a place that no field has: what is there, such as
// on(wall), takes the faces of whichever space it meets.
typedef struct {
  const space *space; // NULL for a uniform value
  bool faces;
} place;

#define UNIFORM ((place){NULL, false})

static inline bool same_place(place a, place b) { return a.space == b.space && a.faces == b.faces; }
static inline bool is_uniform(place at) { return !at.space; }
static inline bool has_points(place at) { return at.space && at.space != at.space->domain; }
static inline bool has_geometry(place at) { return at.space && at.space->nodal; } // and so has faces
static inline bool has_basis(place at) { return at.space && at.space->basis.dim; }
static inline bool is_modal_place(place at) { return at.space && at.space->kind == SPACE_MODAL; }
static inline bool is_per_item(place at) { return at.space && !has_points(at) && !at.faces; }
static inline bool can_hold_field(place at) { return has_points(at) || is_per_item(at); }
static inline site site_at(place at) { return (site){at.space ? at.space->name : NULL, at.faces}; }

// Whether a set is one of a product's, or the product of some that follow each other in it.
bool is_factor(const space *set, const space *product);

// Whether a value at `from` is also a value at `to`.
bool broadcasts(place from, place to);

// The one of the two that the other broadcasts to, or the smallest product of which both are factors. Fails if there is
// none.
place common_place(place a, place b, MlirLocation at);

// "V", "faces(V)" or "real".
const char *place_spelling(place at);

// "; " and how to carry a value from one place to the other, or "" if nothing does.
const char *way_between(place from, place to);
