// A kernel's work on grids, as formulas in the reals of a cell. A term_variable stands for a term in the next cell
// along an axis.
#pragma once

#include "grids.h"
#include "transforms/open_grids/scaled.h"

typedef struct {
  const term *of;
  int axis;
  bool is_up, is_flux;
} shift;

typedef struct {
  formula terms;
  builder at;
  const space_info *grid; // of the op in hand
  LIST(shift) shifts;     // [variable]
  table variable_of, axes_of, views;
  table home_of; // term -> the real that holds it
} stencil;

// These are of the grid in hand. The field of the second may also be uniform, or on a factor.
const term *axis_term(stencil *self, int axis, int component);
const term *real_term(stencil *self, MlirValue field, int index);
const term *edge_term(stencil *self, int axis, bool is_upper);

// Bit a says that it may change along axis a.
unsigned axes_of_term(stencil *self, const term *t);

// A term that does not change along the axis is itself.
scaled shifted(stencil *self, scaled value, int axis, bool is_up, bool is_flux);

// Builds a field of these reals, after the fields that its shifts read.
MlirValue store_terms(stencil *self, term_list reals, MlirType type);

// Whether `lower` in the next cell up is minus `upper` in this one, for each of their terms, unless there is an edge
// between. Across a periodic end the faces are in different places, unless `shares_position` says to overlook that.
bool are_opposite(stencil *self, term_list upper, term_list lower, int axis, bool shares_position);
