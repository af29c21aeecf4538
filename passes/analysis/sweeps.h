// Sweeps: runs of chains that pass over memory together.
#pragma once

#include "analysis/dataflow.h"

typedef LIST(op_list) sweep_list;

// A chain of uniform work stands alone in the list, though it passes over nothing.
sweep_list sweeps_of(MlirOperation kernel);

// Whether a chain shares its sweep with another.
bool is_in_lagged_sweep(MlirOperation chain);

// A collapse takes the blocks in an order of its own, and the only products with neighbours are grids.
bool has_collapse(MlirOperation chain);
bool can_be_in_lagged_sweep(MlirOperation chain);
