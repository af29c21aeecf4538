// Usage: logarithms f64|f32
#include "logarithms.h"
#include "Inputs/expect.h"

#include <float.h>
#include <string.h>

enum { SAMPLES = 6000, COPIES = 10 };

static bool is_single;

static double rounded(double x) { return is_single ? (float)x : x; }
static double fraction(int i) { return fmod(i * 0.6180339887498949, 1); }

// In turn: from the whole range, subnormal numbers too; near 1; and what has no finite logarithm.
static double first_argument(int i) {
  const double specials[] = {0, -1, INFINITY, NAN, 1};
  const double least = is_single ? -148 : -1073, most = is_single ? 126 : 1022;
  if (i % 101 == 0) return specials[i / 101 % 5];
  return rounded(i % 2 ? exp2(least + (most - least) * fraction(i)) : 1 + (fraction(i) - 0.5) * exp2(-(i / 2 % 40)));
}

static double second_argument(int i, double a) {
  if (i % 7 == 0) return first_argument(i + 1);
  return rounded(a * (1 + (i % 7 > 1) * fraction(3 * i) * exp2(i % 3 ? 0 : -(i % 53))));
}

static void expect_within(double value, long double exact, double roundings) {
  const double epsilon = is_single ? FLT_EPSILON : DBL_EPSILON;
  EXPECT(isfinite(exact) ? fabsl(value - exact) <= roundings * epsilon / 2 * fabsl(exact)
                         : value == exact || (isnan(value) && isnan(exact)));
}

static void check_mean(long double a, long double b, const double *means) {
  const double least = is_single ? FLT_MIN / FLT_EPSILON : DBL_MIN / DBL_EPSILON;
  if (!(a > least && b > least && isfinite(a + b))) return;
  const long double logarithm = fabsl(b - a) < a / 2 ? log1pl((b - a) / a) : logl(b / a);
  expect_within(means[0], a == b ? a : (b - a) / logarithm, 32);
  EXPECT(means[0] == means[1]);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  is_single = strcmp(argv[1], "f32") == 0;
  static double x[SAMPLES][2], same[SAMPLES][COPIES], y[SAMPLES][3], logs[SAMPLES][COPIES];
  for (int i = 0; i < SAMPLES; i++) {
    x[i][1] = second_argument(i, x[i][0] = first_argument(i));
    for (int c = 0; c < COPIES; c++) same[i][c] = x[i][0];
  }
  logarithms_plan *plan;
  EXPECT_OK(logarithms_create(SAMPLES, &plan));
  const int widths[] = {2, COPIES, 3, COPIES};
  dg_field *fields[4];
  for (int f = 0; f < 4; f++) EXPECT_OK(dg_field_create(logarithms_space_Samples(plan), widths[f], &fields[f]));
  EXPECT_OK(dg_field_set(fields[0], x[0]));
  EXPECT_OK(dg_field_set(fields[1], same[0]));
  EXPECT_OK(logarithms_evaluate(plan, fields[0], fields[1], fields[2], fields[3]));
  EXPECT_OK(dg_field_get(fields[2], y[0]));
  EXPECT_OK(dg_field_get(fields[3], logs[0]));
  for (int i = 0; i < SAMPLES; i++) {
    expect_within(y[i][0], logl(x[i][0]), x[i][0] < (is_single ? FLT_MIN : DBL_MIN) ? 8 : 4);
    for (int c = 0; c < COPIES; c++) expect_within(logs[i][c], y[i][0], 0);
    check_mean(x[i][0], x[i][1], &y[i][1]);
  }
  for (int f = 0; f < 4; f++) dg_field_destroy(fields[f]);
  logarithms_destroy(plan);
}
