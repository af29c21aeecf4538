// Steps that run over a hex one plane at a time (--dg-tile-planes). They are a run of steps with the same `planes`
// number. The passes of an apply that cross planes wait until the whole run is done.
#pragma once

#include "analysis/dataflow.h"

// The shape that has planes: the hex, or on a set the item itself.
dg_shape planar_shape(MlirOperation step);

// The extent of the slowest axis of a hex, or of a set's `points` if they have three axes; otherwise 0.
int planes_of_space(const space_info *space);

// Those of the space of a field at points; 0 for any other field.
int plane_count(MlirValue field);

// The run that a step is in; just the step if it is in none.
op_list plane_run_of(MlirOperation step);

// Whether a step, going plane by plane, needs only the current plane of this operand or result.
bool is_planar_use(MlirOperation step, MlirValue field);

bool has_planar_pass(MlirOperation apply, MlirValue field);

// Whether only one plane of a value ever exists.
bool is_one_plane(MlirValue value);

// Per item, for the shape that needs most.
int64_t scratch_reals_of(MlirValue value);
