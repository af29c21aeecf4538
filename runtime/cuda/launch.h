// A plan's GPU kernels.
#pragma once

#include "plan/plan.h"

// Loads the module's code, before anything else is allocated.
void dg_load_device_code(dg_plan *plan, const dg_device_code *code);

// Finds a kernel's functions, and sets aside what their launches need.
void dg_prepare_launches(dg_plan *plan, dg_kernel *kernel);
