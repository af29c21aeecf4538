// The state on which flows are timed: a uniform gas with a ripple, so that no jump or gradient is zero.
#pragma once

#include <stdint.h>

#include "check.h"

// Density, momenta and energy at each point in turn. The caller frees them.
static inline double *new_gas_values(int64_t dofs, int variables) {
  double *values = calloc(dofs + 1, sizeof *values); // a rank may have none
  if (!values) fail("out of memory");
  for (int64_t i = 0; i < dofs; i++) {
    const int64_t variable = i % variables;
    values[i] = (variable == 0 ? 1 : variable == variables - 1 ? 3 : 0.2) + 1e-5 * (double)(i * 7919 % 1009);
  }
  return values;
}
