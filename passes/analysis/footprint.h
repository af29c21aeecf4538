// What chains keep in cache.
#pragma once

#include "analysis/dataflow.h"
#include "target.h"

// Per item: all that the hungriest of these chains reads and writes. At least 1.
int64_t bytes_touched(op_list chains, const target *machine);

// A whole number of packs.
int items_that_fit_in_cache(op_list chains, const target *machine);

// That of --dg-cache-block, or what fits if it has not run.
int packs_per_block(MlirOperation chain, const target *machine);

// Per item: how far a chain's values reach into scratch, once storage is assigned.
int64_t scratch_reals(MlirOperation chain);
