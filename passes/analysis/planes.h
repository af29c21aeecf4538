// Steps that run over a hex one plane at a time, in a dg.planes. The passes of an apply that cross planes wait until
// the whole group is done.
#pragma once

#include "analysis/dataflow.h"

// The shape that has planes: the hex, or on a set the item itself.
dg_shape planar_shape(MlirOperation step);

// The extent of the slowest axis of a hex, or of a set's `points` if they have three axes; otherwise 0.
int planes_of_space(const space_info *space);

// Those of the space of a field at points; 0 for any other field.
int plane_count(MlirValue field);

static inline bool goes_by_planes(MlirOperation step) { return group_of(step, OP_PLANES).ptr; }

// Whether a step, going plane by plane, needs only the current plane of this operand or result.
bool is_planar_use(MlirOperation step, MlirValue field);

bool has_planar_pass(MlirOperation apply, MlirValue field);

// Whether only one plane of a value ever exists.
bool is_one_plane(MlirValue value);

// Per item, for the shape that needs most.
int64_t scratch_reals_of(MlirValue value);
