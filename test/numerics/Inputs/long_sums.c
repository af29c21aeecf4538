// Sums of many equal terms, whose roundings do not cancel. Usage: long_sums TERMS
#include <float.h>

#include "Inputs/samples.h"
#include "long_sums.h"

#ifdef SINGLE_PRECISION
static const double term = 0.1F, epsilon = FLT_EPSILON;
#else
static const double term = 0.1, epsilon = DBL_EPSILON;
#endif

enum { SUMS = 3, ROUNDINGS = 6 }; // the second is for a few plain sums of 16 terms, one within another

static sample constant_on(const dg_space *space) { return filled_at_random(new_sample(space, 0, 1), term, term); }

static void expect_sums(sample each, double all, int64_t terms) {
  for (int i = 0; i < SUMS; i++) EXPECT_NEAR(fetch(each)[i] / (double)terms / term, 1, ROUNDINGS * epsilon);
  EXPECT_NEAR(all / SUMS / (double)terms / term, 1, ROUNDINGS * epsilon);
}

// What rounding left out of an infinity must not turn it into NaN.
static void test_infinity(long_sums_plan *plan, sample f, sample each, sample largest) {
  double all = 0;
  f.values[0] = INFINITY, f.values[1] = NAN;
  EXPECT_OK(long_sums_tall(plan, stored(f).field, each.field, largest.field, &all));
  EXPECT(fetch(each)[0] == INFINITY && isnan(each.values[1]) && isfinite(each.values[2]) && isnan(all));
  EXPECT(fetch(largest)[0] == INFINITY && isnan(largest.values[1]) && largest.values[2] == term);
  f.values[1] = term;
  EXPECT_OK(long_sums_tall(plan, stored(f).field, each.field, largest.field, &all));
  EXPECT(all == INFINITY);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const int terms = integer_from(argv[1]);
  long_sums_plan *plan;
  EXPECT_OK(long_sums_create(terms, SUMS, SUMS, &plan));
  const sample each = constant_on(long_sums_space_Short(plan)), largest = constant_on(long_sums_space_Short(plan));
  const sample columns = constant_on(long_sums_space_Columns(plan)), tall = constant_on(long_sums_space_Tall(plan));
  double all = 0;
  test_infinity(plan, tall, each, largest);
  EXPECT_OK(long_sums_tall(plan, filled_at_random(tall, term, term).field, each.field, largest.field, &all));
  expect_sums(each, all, terms);
  EXPECT_OK(long_sums_wide(plan, constant_on(long_sums_space_Wide(plan)).field, each.field, &all));
  expect_sums(each, all, terms);
  EXPECT_OK(long_sums_of_levels(plan, constant_on(long_sums_space_Levels(plan)).field, columns.field, &all));
  expect_sums(columns, all, 30000);
  EXPECT_OK(long_sums_of_points(plan, constant_on(long_sums_space_Points(plan)).field, columns.field, &all));
  expect_sums(columns, all, 30000);
  free_samples();
  long_sums_destroy(plan);
}
