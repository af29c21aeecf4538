// Finds a constant that the module's precision cannot hold, where that would change a result.
#pragma once

#include "ir.h"

typedef struct {
  const char *message; // NULL if there is none
  MlirLocation location;
} range_fault;

range_fault find_constant_out_of_range(MlirOperation module);
