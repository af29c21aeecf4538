// Checks factors.dg by plain loops. The arguments are triples of counts.
#include "factors.h"

#include <omp.h>

#include "Inputs/arrays.h"

static int64_t counts[3], all;

#define EACH_ITEM()                                                                                                    \
  for (int64_t item = 0, i = 0, j = 0, k = 0; (void)j, (void)k, item < all;                                            \
       item++, k = item % counts[2], j = item / counts[2] % counts[1], i = item / counts[2] / counts[1])

static double *repeated(int64_t count, double value) {
  double *values = new_reals(count);
  for (int64_t i = 0; i < count; i++) values[i] = value;
  return values;
}

static void expect_extremes(sample field, const double *wanted) {
  for (int64_t i = 0; i < field.size; i++) EXPECT(fetch(field)[i] == wanted[i]);
}

static void check_spread(factors_plan *plan) {
  const sample a = random_field(factors_space_A(plan), 1), b = random_field(factors_space_B(plan), 2);
  const sample ab = random_field(factors_space_AB(plan), 1), bc = random_field(factors_space_BC(plan), 1);
  const double *c = random_values(counts[2]);
  real *got = new_array(2 * all);
  double *wanted = new_reals(2 * all);
  EXPECT_OK(factors_spread(plan, a.field, b.field, array_of(c, counts[2]), ab.field, bc.field, got));
  EACH_ITEM ()
    wanted[2 * item] = wanted[2 * item + 1] =
        a.values[i] * b.values[2 * j + 1] + c[k] + ab.values[i * counts[1] + j] * bc.values[j * counts[2] + k];
  expect_array(got, wanted, 2 * all);
}

// Returns the sums over A and B for each item of C, to be compared bit by bit.
static const double *check_gather(factors_plan *plan, const double *x) {
  const sample b = random_field(factors_space_B(plan), 1), c = random_field(factors_space_C(plan), 2);
  const sample ab = random_field(factors_space_AB(plan), 1), bc = random_field(factors_space_BC(plan), 1);
  real *a = array_of(random_values(counts[0]), counts[0]);
  double total = NAN, sum = 0;
  EXPECT_OK(factors_gather(plan, array_of(x, 2 * all), a, b.field, c.field, ab.field, bc.field, &total));
  double *of_a = new_reals(counts[0]), *of_b = repeated(b.size, -INFINITY), *of_c = new_reals(2 * c.size);
  double *of_ab = repeated(ab.size, INFINITY), *of_bc = new_reals(bc.size);
  EACH_ITEM ()
    for (const double *value = &x[2 * item]; value < &x[2 * item + 2]; value++) {
      sum += *value, of_a[i] += *value, of_bc[j * counts[2] + k] += *value;
      of_c[2 * k] += *value, of_c[2 * k + 1] += *value * *value;
      of_b[j] = fmax(of_b[j], *value), of_ab[i * counts[1] + j] = fmin(of_ab[i * counts[1] + j], *value);
    }
  expect_array(a, of_a, counts[0]);
  expect_extremes(b, of_b);
  expect_field(c, of_c);
  expect_extremes(ab, of_ab);
  expect_field(bc, of_bc);
  EXPECT_NEAR(total, sum, ROUNDING * (double)all);
  return fetch(c);
}

static void check_update(factors_plan *plan) {
  const sample a = random_field(factors_space_A(plan), 1), c = random_field(factors_space_C(plan), 1),
               x = random_field(factors_space_All(plan), 1);
  double *new_a = new_reals(a.size), *new_c = new_reals(c.size), *new_x = new_reals(all);
  EACH_ITEM () new_a[i] += a.values[i] * x.values[item];
  EACH_ITEM () new_x[item] = x.values[item] * c.values[k] + a.values[i] - new_a[i];
  for (int64_t k = 0; k < c.size; k++) new_c[k] = 2 * c.values[k];
  EXPECT_OK(factors_update(plan, a.field, c.field, x.field));
  expect_field(a, new_a);
  expect_field(c, new_c);
  expect_field(x, new_x);
}

static void check_counts(void) {
  const double *x = random_values(2 * all), *sums[2];
  factors_plan *plans[2];
  for (int p = 0; p < 2; p++) {
    omp_set_num_threads(1 + 2 * p);
    EXPECT_OK(factors_create(counts[0], counts[1], counts[2], &plans[p]));
    EXPECT(dg_space_size(factors_space_All(plans[p])) == all);
    sums[p] = check_gather(plans[p], x);
  }
  for (int64_t k = 0; k < 2 * counts[2]; k++) EXPECT(sums[0][k] == sums[1][k]);
  check_spread(plans[1]);
  check_update(plans[1]);
  free_samples();
  for (int p = 0; p < 2; p++) factors_destroy(plans[p]);
}

int main(int argc, char **argv) {
  for (char **given = argv + 1; given + 3 <= argv + argc; given += 3) {
    for (int f = 0; f < 3; f++) counts[f] = integer_from(given[f]);
    all = counts[0] * counts[1] * counts[2];
    check_counts();
  }
  factors_plan *plan;
  EXPECT_ERROR(factors_create(1 << 20, 1 << 20, 1 << 20, &plan), DG_ERROR_ARGUMENT, "the set All cannot have");
}
