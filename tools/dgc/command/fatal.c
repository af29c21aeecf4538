#include "command/fatal.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/text.h"

void fatal(const char *pattern, ...) {
  fprintf(stderr, "dgc: error: %s\n", FORMAT_ARGUMENTS(pattern));
  exit(1);
}
