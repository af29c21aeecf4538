// The passes that dgc runs. Each returns false after errors have been printed.
#pragma once

#include "command/options.h"

bool plan_kernels(MlirOperation module, const options *chosen);
bool lower_to_loops(MlirOperation module);
bool lower_to_target(MlirOperation module);
bool lower_to_nvvm_dialect(MlirOperation module, const options *chosen); // only the gpu.module matters afterwards
bool lower_to_llvm_dialect(MlirOperation module, const options *chosen);
