// Sweeps: runs of chains that pass over memory together.
#pragma once

#include "analysis/dataflow.h"
#include "target.h"

typedef LIST(op_list) sweep_list;

// A chain of uniform work stands alone in the list, though it passes over nothing.
sweep_list sweeps_of(MlirOperation kernel);

// Per item: all that the hungriest of these chains reads and writes. At least 1.
int64_t bytes_touched(op_list chains, const target *machine);

// A whole number of packs.
int items_that_fit_in_cache(op_list chains, const target *machine);

// That of --dg-cache-block, or what fits if it has not run.
int packs_per_block(MlirOperation chain, const target *machine);

// Per item: how far a chain's values reach into scratch, once storage is assigned.
int64_t scratch_reals(MlirOperation chain);

// Whether a value is a field that goes to an `out` parameter and that no step reads.
bool is_only_written(MlirOperation kernel, MlirValue value);

// Per item of a shape: what a lagged sweep will miss in the inner caches. That is each parameter, once for each chain
// that touches it, and each value that waits for a later chain.
int64_t reals_missed_by(op_list sweep, dg_shape shape);
