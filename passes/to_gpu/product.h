// Work on a product of sets. A run of elements lies within one row of its last factor, and a block of threads takes
// a whole group of runs in turn: all those that add to the same items of a factor. So a collapse needs no atomics.
#pragma once

#include "grids.h"
#include "to_gpu/launch.h"

// A loop over the runs of the group that `l->run` numbers. It sets the run's items.
void begin_group(launch *l);

// A field on a factor, as the run's elements see it.
block_field emit_factor_field(launch *l, MlirValue field);

// A dg.axis; and a dg.shift, for the current spot's element alone.
block_field emit_axis_field(launch *l, MlirOperation axis);
block_field emit_shifted_field(launch *l, MlirOperation shift);

void collapse_over_threads(launch *l, MlirOperation collapse);
