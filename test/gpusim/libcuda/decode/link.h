// From parsed PTX to a program.
#pragma once

#include "machine/program.h"

// The module's global and const variables must have their addresses. The program lives in `arena`.
program link_kernel(dg_arena *arena, function *kernel);
