// Compiles a lowered module's GPU kernels, with libdevice and ptxas from the CUDA toolkit.
#pragma once

#include "command/options.h"
#include "report/launch.h"
#include "support/text.h"

typedef struct {
  text llvm, ptx, cubin; // the first only if it is to be emitted
  compiled_launches launches;
} device_code;

// False after errors have been printed; exits if there is no toolkit.
bool compile_for_device(MlirOperation module, const options *chosen, device_code *made);

// As a dg_device_code.
text pack_device_code(const device_code *code, const char *gpu);
