// From the llvm dialect to LLVM's IR, assembly or an object. These exit on failure.
#pragma once

#include "cpu.h"
#include "support/text.h"

text generate_code(MlirOperation module, const processor *cpu, emit_kind wanted);

// For a gpu.module, with the functions that it needs of libdevice. `wanted` is EMIT_LLVM or EMIT_PTX.
text generate_device_code(MlirOperation module, const char *gpu, const char *libdevice, emit_kind wanted);
