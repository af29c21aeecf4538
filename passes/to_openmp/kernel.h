// Emits a kernel: a function for each step and shape, a parallel region for each sweep, and the exported function.
#pragma once

#include "to_openmp/description.h"
#include "to_openmp/emit.h"

#define DESCRIPTION_SYMBOL "module.description"

void emit_kernel(emitter *e, description *module, MlirOperation kernel);
