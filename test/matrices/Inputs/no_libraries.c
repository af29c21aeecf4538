// Stands for dlopen on a system that has no BLAS.
#include <stddef.h>

void *open_nothing(const char *name, int flags);

void *open_nothing(const char *name, int flags) {
  (void)name, (void)flags;
  return NULL;
}
