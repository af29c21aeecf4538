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
bool is_streamed_result(MlirValue result); // such a value, of a step that is streamed

typedef struct {
  MlirOperation step; // the first that touches it
  MlirValue value;
} missed_value;

typedef LIST(missed_value) missed_list;

// What a chain will miss in the inner caches: each parameter that it touches, and each value that it leaves for later.
missed_list values_missed_by(MlirOperation chain);
int64_t reals_of_missed(missed_value missed, dg_shape shape); // per item

// Whether a chain shares its sweep with another.
bool is_in_lagged_sweep(MlirOperation chain);
