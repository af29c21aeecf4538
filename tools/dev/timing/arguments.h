// What a kernel is given when only its work matters: arbitrary values, and for IDLE_EXTERNS functions that do nothing.
#pragma once

#include <stdlib.h>

#include "check.h"

// From 0.5 to 1.5, so that no kernel meets a zero or a subnormal number.
static inline double *new_values(const dg_space *space, int components) {
  const int64_t count = dg_space_size(space) * components;
  double *values = malloc(count * sizeof *values);
  if (!values) fail("out of memory");
  for (int64_t i = 0; i < count; i++) values[i] = 0.5 + (double)(i * 7919 % 1024) / 1024;
  return values;
}

static inline dg_field *new_field(const dg_space *space, int components) {
  double *values = new_values(space, components);
  dg_field *field;
  check(dg_field_create(space, components, &field));
  check(dg_field_set(field, values));
  free(values);
  return field;
}

#define IDLE(function)                                                                                                 \
  int function(void *context, const double *in, double *out) { return (void)context, (void)in, (void)out, 0; }
#ifdef IDLE_EXTERNS
IDLE_EXTERNS
#endif
