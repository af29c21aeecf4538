#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *format, ...) {
  fflush(stdout);
  fputs("error: ", stderr);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(1);
}

void check(dg_status status) {
  if (status != DG_OK) fail("%s", dg_error());
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) fail("there is no memory for %zu items of %zu bytes", count, size);
  return memory;
}

dg_field *field_of_zeros(const dg_space *space, int components) {
  dg_field *field;
  check(dg_field_create(space, components, &field));
  return field;
}
