// What the driver needs to know of a module after --dg-to-gpu.
#pragma once

#include "declarations.h"

typedef struct {
  const char *function, *kernel;
  int chain, threads;
  dg_shape shape;
  int64_t dynamic_shared_bytes;
} lowered_launch;

typedef LIST(lowered_launch) launch_list;

// The gpu.module, or null if nothing is launched.
MlirOperation device_module_of(MlirOperation module);
launch_list launches_in(MlirOperation device_module);

// Gives up the occupancy that a launch asks ptxas for. False if that would gain it no registers.
bool allow_all_registers(MlirOperation device_module, const lowered_launch *launch);
