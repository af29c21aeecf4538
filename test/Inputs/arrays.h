// Plain arrays for either target and precision. Touching what lies just outside one ends the test: on the host there
// is a protected page after it and a pattern before it, and the simulator knows a device array's bounds.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "Inputs/samples.h"
#include "cuda/driver.h"

#ifdef SINGLE_PRECISION
typedef float real;
#define ROUNDING 1e-5
#else
typedef double real;
#define ROUNDING 1e-13
#endif

enum { FENCE_BYTES = 256, FENCE = 0x5a };

// A plan must exist already, since that is what starts the device.
static inline real *new_array(int64_t count) {
  const size_t bytes = count * sizeof(real), page = sysconf(_SC_PAGESIZE);
  void *memory = NULL;
  if (dg_cuda_has_started()) {
    EXPECT_OK(dg_cuda_alloc(bytes, &memory));
    return memory;
  }
  const size_t open = (bytes + FENCE_BYTES + page - 1) / page * page;
  char *start = mmap(NULL, open + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(start != MAP_FAILED && mprotect(start + open, page, PROT_NONE) == 0);
  memset(start, FENCE, open);
  return (real *)(start + open - bytes);
}

static inline real *put_values(real *array, const double *values, int64_t count) {
  real *host = dg_cuda_has_started() ? DG_NEW(&sample_arena, real, count) : array;
  for (int64_t i = 0; i < count; i++) host[i] = (real)values[i];
  if (host != array) EXPECT_OK(dg_cuda_upload(array, host, count * sizeof(real)));
  return array;
}

static inline real *array_of(const double *values, int64_t count) {
  return put_values(new_array(count), values, count);
}

static inline double *values_in(const real *array, int64_t count) {
  real *host = DG_NEW(&sample_arena, real, count);
  if (dg_cuda_has_started()) EXPECT_OK(dg_cuda_download(host, array, count * sizeof(real)));
  double *values = new_reals(count);
  for (int64_t i = 0; i < count; i++) values[i] = dg_cuda_has_started() ? host[i] : array[i];
  return values;
}

static inline double *random_values(int64_t count) {
  double *values = new_reals(count);
  for (int64_t i = 0; i < count; i++) values[i] = (float)(2 * next_random() - 1);
  return values;
}

// For an array from new_array.
static inline void expect_array(const real *array, const double *wanted, int64_t count) {
  const double *values = values_in(array, count);
  for (int64_t i = 0; i < count; i++) EXPECT_NEAR(values[i], wanted[i], ROUNDING * (1 + fabs(wanted[i])));
  for (int i = 1; !dg_cuda_has_started() && i <= FENCE_BYTES; i++) EXPECT(((const char *)array)[-i] == FENCE);
}

static inline void expect_field(sample field, const double *wanted) {
  double *values = new_reals(field.size * field.components);
  EXPECT_OK(dg_field_get(field.field, values));
  for (int64_t i = 0; i < field.size * field.components; i++)
    EXPECT_NEAR(values[i], wanted[i], ROUNDING * (1 + fabs(wanted[i])));
}
