// Times one kernel of a program on sets, and prints its best time in seconds.
//
//   set_time ITEMS SECONDS
//
// The module is named `subject`. Macros give the call: KERNEL; SIZES, the arguments of subject_create in terms of
// `items`; and ARGUMENTS, in terms of FIELD and PLAIN. IDLE_EXTERNS names functions that are to do nothing.
#include <stdio.h>
#include <stdlib.h>

#include "../check.h"
#include "../stopwatch.h"
#include "subject.h"

enum { MOST_ARGUMENTS = 64 };

static void *arguments[MOST_ARGUMENTS];

// From 0.5 to 1.5, so that no kernel meets a zero or a subnormal number.
static double *new_values(const dg_space *space, int components) {
  const int64_t count = dg_space_size(space) * components;
  double *values = malloc(count * sizeof *values);
  if (!values) fail("out of memory");
  for (int64_t i = 0; i < count; i++) values[i] = 0.5 + (double)(i * 7919 % 1024) / 1024;
  return values;
}

static inline void *argument(int number, const dg_space *space, int components, bool is_plain) {
  if (arguments[number]) return arguments[number];
  double *values = new_values(space, components);
  if (is_plain) return arguments[number] = values;
  dg_field *field;
  check(dg_field_create(space, components, &field));
  check(dg_field_set(field, values));
  free(values);
  return arguments[number] = field;
}

#define FIELD(space, components) argument(__COUNTER__, subject_space_##space(plan), components, false)
#define PLAIN(space, components) argument(__COUNTER__, subject_space_##space(plan), components, true)

#define IDLE(function)                                                                                                 \
  int function(void *context, const double *in, double *out) { return (void)context, (void)in, (void)out, 0; }
#ifdef IDLE_EXTERNS
IDLE_EXTERNS
#endif

static void call(void *plan) { check(KERNEL(plan, ARGUMENTS)); }

int main(int argc, char **argv) {
  if (argc != 3) fail("usage: set_time ITEMS SECONDS");
  const int64_t items = strtoll(argv[1], NULL, 10);
  subject_plan *plan;
  check(subject_create(SIZES, &plan));
  call(plan);
  printf("%.9g\n", best_seconds(call, plan, strtod(argv[2], NULL)));
}
