// Grids, and accessors for their ops (DgGridOps.td).
#pragma once

#include "abi/module.h"
#include "products.h"

// Whether a space has a basis on a grid, and so has faces. They go axis by axis, with the lower one first.
static inline bool has_grid_faces(const space_info *space) { return space && space->face_points; }
int points_on_face(const space_info *space, int axis);

// Which axis of a grid is the first of a factor's, or of its own. Either may be a space on it.
int first_axis_of_factor(const space_info *factor, const space_info *grid);

// The grid that was declared with this axis.
const space_info *grid_with(const space_info *axis);

MlirValue build_axis(const builder *at, const char *grid, int axis);
MlirValue build_shift(const builder *at, MlirValue field, int axis, bool is_up);
int axis_of(MlirOperation axis_or_shift);
bool shifts_up(MlirOperation shift);
static inline int way_of_shift(MlirOperation shift) { return 2 * axis_of(shift) + shifts_up(shift); }

// The set of the axis that either is along.
const space_info *set_along(MlirOperation axis_or_shift);

// Whether a value is a view whose reals lie in memory as a field's do: a dg.spread, a dg.axis or a dg.shift.
bool is_laid_out(MlirValue view);
