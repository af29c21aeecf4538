// Compiles a lowered module's GPU kernels, with libdevice and ptxas from the CUDA toolkit.
#pragma once

#include "options.h"
#include "support/text.h"
#include "to_gpu/to_gpu.h"

// What ptxas has made of a launch.
typedef struct {
  lowered_launch lowered;
  int registers;
  int64_t shared_bytes, spill_bytes; // static and dynamic together; stores and loads together
  double occupancy;
} compiled_launch;

typedef LIST(compiled_launch) compiled_launches;

typedef struct {
  text llvm, ptx, cubin; // the first only if it is to be emitted
  compiled_launches launches;
} device_code;

// False after errors have been printed; exits if there is no toolkit.
bool compile_for_device(MlirOperation module, const options *chosen, device_code *made);

bool is_launch_of(const compiled_launch *launch, MlirOperation chain);

// As a dg_device_code.
text pack_device_code(const device_code *code, const char *gpu);
