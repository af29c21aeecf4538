// A timing program stops at its first error.
#pragma once

#include <dg.h>
#include <stdio.h>
#include <stdlib.h>

static inline _Noreturn void fail(const char *why) {
  fprintf(stderr, "%s\n", why);
  exit(1);
}

static inline void check(dg_status status) {
  if (status != DG_OK) fail(dg_error());
}
