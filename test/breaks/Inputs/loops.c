// The kernels of loops.dg against the same loops in C, for each count of columns in the arguments.
#include <fenv.h>

#include "Inputs/arrays.h"
#include "loops.h"

enum { NZ = 7 };

static loops_plan *plan;
static sample n;

static sample on_levels(int components) { return new_sample(loops_space_C(plan), 0, components); }

static double countdown(double start) {
  double total = 0;
  for (int left = (int)start; left > 0; left--) total += log(start) / left;
  return total;
}

static void check_guarded(void) {
  const sample a = on_levels(1), b = on_levels(1), c = on_levels(1);
  EXPECT_OK(loops_guarded(plan, n.field, a.field, b.field, c.field));
  for (int64_t i = 0; i < n.size; i++) {
    a.values[i] = n.values[i] > 0 ? countdown(n.values[i]) : -1;
    b.values[i] = n.values[i] > 0 ? 2 * a.values[i] : -1;
    c.values[i] = n.values[i] > 1 ? countdown(n.values[i] - 1) : -1;
  }
  expect_field(a, a.values), expect_field(b, b.values), expect_field(c, c.values);
}

static void check_by_levels(void) {
  const sample y = on_levels(1), z = on_levels(1);
  EXPECT_OK(loops_by_levels(plan, n.field, y.field, z.field));
  for (int64_t p = 0; p < n.size; p++) {
    y.values[p] = n.values[p] > 0 ? countdown(n.values[p]) : -1;
    z.values[p] = n.values[p] > 3 ? countdown(1 + fabs(n.values[p + NZ - 1 - 2 * (p % NZ)])) : 0;
  }
  expect_field(y, y.values), expect_field(z, z.values);
}

static void check_bounded(void) {
  const sample y = on_levels(3);
  EXPECT_OK(loops_bounded(plan, n.field, y.field));
  for (int64_t p = 0; p < n.size; p++) {
    double *own = &y.values[3 * p];
    for (int i = 20; i > 5 && own[2] == 0; i -= 3) own[0] = i, own[i < 2 * n.values[p] ? 2 : 1]++;
  }
  expect_field(y, y.values);
}

static void check_nested(void) {
  const sample steps = on_levels(1);
  EXPECT_OK(loops_nested(plan, n.field, steps.field));
  for (int64_t p = 0; p < n.size; p++)
    for (int start = 1, count = 0; start <= n.values[p] && count <= 6; start++) {
      count = 0;
      for (int x = start; x != 1; x = x % 2 ? 3 * x + 1 : x / 2) count++;
      steps.values[p] += count;
    }
  expect_field(steps, steps.values);
}

static void check_columns(void) {
  const sample y = on_levels(1), found = new_sample(loops_space_Columns(plan), 0, 1);
  EXPECT_OK(loops_in_column(plan, n.field, y.field));
  EXPECT_OK(loops_first_above(plan, n.field, found.field));
  for (int64_t p = 0; p < n.size; p++) {
    const int z = (int)(p % NZ);
    double *first = &found.values[p / NZ];
    if (!z) *first = -1;
    if (*first < 0 && n.values[p] > 6) *first = z;
    y.values[p] = z ? y.values[p - 1] : 1;
    if (n.values[p] <= 0) continue;
    do y.values[p] = (y.values[p] + n.values[p] + z) / 2;
    while (fabs(y.values[p] - n.values[p] - z) >= 0.3);
  }
  expect_field(y, y.values), expect_field(found, found.values);
}

static void check_before_operator(void) {
  const sample y = on_levels(1);
  EXPECT_OK(loops_before_operator(plan, n.field, y.field));
  for (int64_t p = 0; p < n.size; p++)
    for (int z = 0; z < NZ && n.values[p] > 3; z++) y.values[p] += countdown(1 + fabs(n.values[p / NZ * NZ + z]));
  expect_field(y, y.values);
}

static void check_by_reals(void) {
  const sample y = on_levels(1), z = on_levels(1);
  double halvings;
  EXPECT_OK(loops_by_reals(plan, n.field, 20, y.field, &halvings, z.field));
  EXPECT(halvings == 3);
  for (int64_t p = 0; p < n.size; p++) {
    double most = -INFINITY, scale = 0.5;
    for (int level = 0; level < NZ; level++) most = fmax(most, n.values[p / NZ * NZ + level]);
    while (most * scale >= 1) scale /= 2;
    y.values[p] = n.values[p] + 50 + 25 + 12.5;
    z.values[p] = n.values[p] * scale;
  }
  expect_field(y, y.values), expect_field(z, z.values);
}

static void check_moist(void) {
  const sample miss = on_levels(1);
  EXPECT_OK(loops_moist(plan, n.field, miss.field));
  expect_field(miss, miss.values);
}

int main(int argc, char **argv) {
  for (int a = 1; a < argc; a++) {
    EXPECT_OK(loops_create(strtol(argv[a], NULL, 10), &plan));
    n = on_levels(1);
    for (int64_t i = 0; i < n.size; i++) n.values[i] = floor(16 * next_random()) - 7;
    stored(n);
    feclearexcept(FE_ALL_EXCEPT);
    check_guarded(), check_by_levels();
    // The test runs on one thread, so these are the kernel's.
    EXPECT(dg_cuda_has_started() || !fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
    check_bounded(), check_nested(), check_columns(), check_before_operator(), check_by_reals(), check_moist();
    free_samples();
    loops_destroy(plan);
  }
}
