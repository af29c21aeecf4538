// Whole fields of a cell as patches, and the operators on them. With h the half widths and p the polynomials of
// arrays.h, a coefficient of p_k is the mean over the cell of p_k times the field. So for the mode k,
//
//   weak_div(F) = sum over axes a of (the mean of F_a dp_k/dz_a) / h_a
//   lift(g)     = sum over faces of (the mean over the face of g p_k) / (2 h_a)
#pragma once

#include "transforms/open_grids/patches.h"
#include "transforms/open_grids/stencil.h"

// [face][component]; a field in the cell has one face.
typedef struct {
  const space_info *space;
  bool is_on_faces;
  int components;
  patch **patches;
} cell_field;

cell_field new_cell_field(MlirOperation inside, MlirType type);
int face_count_of(const cell_field *field);
patch **patch_of(const cell_field *field, int face, int component);
patch_form form_of_face(const cell_field *field, int face);

// A stored field on the grid in hand or on a factor, as polynomials of the whole cell if it is on a factor.
cell_field load_field(stencil *self, MlirValue field);
patch *scaled_as_stored(formula *in, patch *modes, patch_form form); // its terms are then the reals themselves
term_list reals_of_field(stencil *self, const cell_field *field);

// These fill `result`, which has its shape.
void transfer_field(stencil *self, const cell_field *given, const cell_field *result); // evaluates, traces or projects
void neighbor_field(stencil *self, const cell_field *given, const cell_field *result);
void differentiate_field(stencil *self, const cell_field *given, const cell_field *result);

term_list integrals_over_faces(stencil *self, const cell_field *given);

// Adds one axis's part of a weak derivative to `sum`, which is on the basis.
void add_weak_part(stencil *self, term_array *sum, modal_basis basis, const term_array *flux, int axis, double sign);

// The same for the lift of what is on its two faces.
typedef struct {
  const term_array *fluxes[2]; // lower and upper
  int axis;
  bool may_share, is_promised; // the second is the word `conservative`
  bool is_shared, is_in_doubt; // the outcome
} face_pair;

void add_lifted_part(stencil *self, term_array *sum, modal_basis basis, face_pair *faces);
