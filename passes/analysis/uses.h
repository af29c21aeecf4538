// What loops do to fields.
#pragma once

#include "loops.h"

typedef struct {
  MlirValue field;  // a buffer, a parameter or a view
  MlirValue stored; // the field, or what its view reads; null for a view of the mesh
  bool *is_loaded;  // [component], of those that are constants
  bool is_written, is_streamed;
  bool is_at_other_points; // than the loop's own
} field_use;

typedef LIST(field_use) use_list;

// Each field that an op or any op in it touches, once, in order. A fold that leaves its item has no use of its target:
// that is complete only after the sweep.
use_list uses_in(MlirOperation op);

// The nests of a dg.loops, in order.
op_list nests_in(MlirOperation loops);

// The range of a nest's loop over points, which has no space if there is none.
forall_range points_of_nest(MlirOperation nest);
