#include "support/memory.h"

dg_arena compiler_arena;
