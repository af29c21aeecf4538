// A plan's GPU kernels.
#pragma once

#include "plan/plan.h"

// Loads the module's code, before anything else is allocated.
void dg_load_device_code(dg_plan *plan, const dg_device_code *code);

// The blocks of a chain's launches are numbered shape by shape.
int64_t dg_device_blocks_before(const dg_plan *plan, const dg_kernel *kernel, int chain, int shape);

// Finds a kernel's functions, and sets aside what their launches need.
void dg_prepare_launches(dg_plan *plan, dg_kernel *kernel);

// Runs a launch on the items [first, end) of its shape. `first` starts a block.
void dg_launch_items(dg_plan *plan, const dg_kernel *kernel, int64_t launch, int64_t first, int64_t end);
