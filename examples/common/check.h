// An example has nothing to do after a failure but to tell of it.
#pragma once

#include <dg.h>
#include <stddef.h>

// Prints "error: " and the message, and exits with status 1.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Fails with libdg's sentence, unless the status is DG_OK.
void check(dg_status status);

// Returns a field of zeros, which the caller destroys.
dg_field *field_of_zeros(const dg_space *space, int components);

// Returns zeros, which the caller frees.
void *allocate(size_t count, size_t size);
