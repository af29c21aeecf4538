#pragma once

#include "lowering/emit.h"

// Cuts the long stretches of each function in the emitter's module into functions of their own.
void outline_long_blocks(emitter *e);
void outline_function(emitter *e, MlirOperation function);
