// From the llvm dialect to LLVM's IR, assembly or an object.
#pragma once

#include "cpu.h"
#include "support/text.h"

// Exits on failure.
text generate_code(MlirOperation module, const processor *cpu, emit_kind wanted);
