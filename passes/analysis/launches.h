// What a chain needs of a GPU.
#pragma once

#include "analysis/sweeps.h"

// Small tables of constants have this much of a block's shared memory.
enum { SHARED_BYTES_FOR_TABLES = 4096 };

// What is left for values. Those that do not fit overflow into global memory.
int64_t shared_bytes_for_values(const gpu_model *gpu);

// Per item: the chain's values, and then the work space of its sum factorisations.
int64_t launch_scratch_reals(MlirOperation chain);

// The estimate, raised to 64 or 128. One a little over 128 is held to that, since ptxas can usually meet it.
int registers_to_allow(MlirOperation chain);

// The steps of each phase. A step without one is a phase by itself.
sweep_list phases_of(MlirOperation chain);

// The points that a phase deals out to threads.
site site_of_phase(op_list phase);
