// Times one kernel of a program on sets, and prints its best time in seconds.
//
//   set_time ITEMS SECONDS
//
// The module is named `subject`. Macros give the call: KERNEL; SIZES, the arguments of subject_create in terms of
// `items`; and ARGUMENTS, in terms of FIELD and PLAIN. IDLE_EXTERNS names functions that are to do nothing.
#include <stdio.h>
#include <stdlib.h>

#include "../arguments.h"
#include "../check.h"
#include "../stopwatch.h"
#include "subject.h"

enum { MOST_ARGUMENTS = 64 };

static void *arguments[MOST_ARGUMENTS];

static inline void *argument(int number, const dg_space *space, int components, bool is_plain) {
  if (arguments[number]) return arguments[number];
  if (is_plain) return arguments[number] = new_values(space, components);
  return arguments[number] = new_field(space, components);
}

#define FIELD(space, components) argument(__COUNTER__, subject_space_##space(plan), components, false)
#define PLAIN(space, components) argument(__COUNTER__, subject_space_##space(plan), components, true)

static void call(void *plan) { check(KERNEL(plan, ARGUMENTS)); }

int main(int argc, char **argv) {
  if (argc != 3) fail("usage: set_time ITEMS SECONDS");
  const int64_t items = strtoll(argv[1], NULL, 10);
  subject_plan *plan;
  check(subject_create(SIZES, &plan));
  call(plan);
  printf("%.9g\n", best_seconds(call, plan, strtod(argv[2], NULL)));
}
