// Each function against the C library's, on ordinary numbers, zeros, infinities and NaN.
// RUN: %{run} %s %S/Inputs/functions.dg -- f64
// RUN: %{run} %s %S/Inputs/functions.dg --precision=f32 -- f32
// RUN: %if x86-64 %{ %{run} %s %S/Inputs/functions.dg --cpu=x86-64 -- f64 %}
// RUN: %if x86-64 %{ %{run} %s %S/Inputs/functions.dg --cpu=x86-64 --precision=f32 -- f32 %}
#include <float.h>

#include "Inputs/samples.h"
#include "functions.h"

enum { RESULTS = 61, UNIFORM_RESULTS = 40 };
enum { ULPS = 4 }; // the bound that glibc keeps for its vector functions

typedef struct {
  const char *name;
  double value;
  int ulps;
  bool has_signed_zeros; // dgc's arithmetic, min and max may give either zero
} expectation;

static bool is_single;
static int failures;

static double rounded(double x) { return is_single ? (float)x : x; }
static double sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
static double min(double x, double y) { return -worse(-x, -y); }
static double max(double x, double y) { return worse(x, y); }

static double modulo(double x, double y) {
  const double remainder = fmod(x, y);
  return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

static void compare(double x, double y, const double *got, int count) {
#define EXACT(expression) {#expression, expression, 0}
#define SIGNED(expression) {#expression, expression, 0, true}
#define CLOSE(expression)                                                                                              \
  {                                                                                                                    \
    #expression, expression, ULPS                                                                                      \
  }
  // clang-format off
  const expectation all[RESULTS] = {
    SIGNED(fabs(x)), SIGNED(fabs(x)), EXACT(sign(x)), EXACT(sqrt(x)), SIGNED(floor(x)), SIGNED(ceil(x)),
    SIGNED(trunc(x)), SIGNED(round(x)),
    CLOSE(cbrt(x)), CLOSE(exp(x)), CLOSE(exp2(x)), CLOSE(expm1(x)), CLOSE(log(x)), CLOSE(log2(x)), CLOSE(log10(x)),
    CLOSE(log1p(x)), CLOSE(sin(x)), CLOSE(cos(x)), CLOSE(tan(x)), CLOSE(asin(x)), CLOSE(acos(x)), CLOSE(atan(x)),
    CLOSE(sinh(x)), CLOSE(cosh(x)), CLOSE(tanh(x)), CLOSE(asinh(x)), CLOSE(acosh(x)), CLOSE(atanh(x)), CLOSE(erf(x)),
    CLOSE(erfc(x)),
    SIGNED(copysign(x, y)), EXACT(fmod(x, y)), EXACT(fdim(x, y)), EXACT(fmin(x, y)), EXACT(fmax(x, y)),
    EXACT(min(x, y)), EXACT(max(x, y)),
    CLOSE(hypot(x, y)), CLOSE(pow(x, y)), CLOSE(atan2(x, y)),
    EXACT(isnan(x) != 0), EXACT(isinf(x) != 0), EXACT(isfinite(x) != 0), EXACT(x < y), EXACT(x <= y), EXACT(x == y),
    EXACT(x != y), EXACT(!(x >= y)), EXACT(x > 0 && y > 0),
    CLOSE(pow(x, 2)), CLOSE(pow(x, 3)), CLOSE(pow(x, -1)), CLOSE(sqrt(x)), CLOSE(x * x * sqrt(x)), CLOSE(pow(2, x)),
    CLOSE(pow(x, y)),
    CLOSE(modulo(x, y)), CLOSE(fma(x, x, fabs(y))), EXACT(min(min(x, y), 1)), EXACT(0 * x),
    CLOSE(x > 0 ? sqrt(x) : y > 0 ? log(y) : 7)};
  // clang-format on
  for (int i = 0; i < count; i++) {
    // glibc's vector hypot lets a NaN through even beside an infinity, where its scalar one does not.
    if (strstr(all[i].name, "hypot") && (isnan(x) || isnan(y)) && isnan(got[i])) continue;
    const double wanted = rounded(all[i].value), have = rounded(got[i]);
    const double ulp =
        is_single ? fmax(FLT_EPSILON * fabs(wanted), FLT_TRUE_MIN) : fmax(DBL_EPSILON * fabs(wanted), DBL_TRUE_MIN);
    const bool is_near = have == wanted || (isfinite(wanted) && fabs(have - wanted) <= all[i].ulps * ulp);
    const bool has_wrong_sign = all[i].has_signed_zeros && !signbit(have) != !signbit(wanted);
    if (isnan(wanted) ? isnan(have) : is_near && !has_wrong_sign) continue;
    fprintf(stderr, "%s at x = %.17g, y = %.17g is %.17g, not %.17g\n", all[i].name, x, y, have, wanted);
    failures++;
  }
}

int main(int argc, char **argv) {
  is_single = argc > 1 && strcmp(argv[1], "f32") == 0;
  static const double magnitudes[] = {0,   1e-30, 1e-9, 0.1, 0.49999999999999994, 0.5,  1,       1.5, 2,
                                      2.5, 3,     20,   700, 4503599627370497,    1e30, INFINITY};
  enum { SPECIAL = 2 * DG_COUNT(magnitudes) + 1, COUNT = SPECIAL * SPECIAL + 2000 };
  functions_plan *plan;
  EXPECT_OK(functions_create(COUNT, &plan));
  const sample at = filled_at_random(new_sample(functions_space_Points(plan), 0, 2), -4, 4);
  const sample results = new_sample(functions_space_Points(plan), 0, RESULTS);
  for (int i = 0; i < 2 * SPECIAL * SPECIAL; i++) {
    const int k = i % 2 ? i / 2 % SPECIAL : i / 2 / SPECIAL;
    at.values[i] = k == SPECIAL - 1 ? NAN : (k % 2 ? -1 : 1) * magnitudes[k / 2];
  }
  fetch(stored(at));
  EXPECT_OK(functions_evaluate(plan, at.field, results.field));
  fetch(results);
  for (int i = 0; i < COUNT; i++) {
    const double x = at.values[2 * i], y = at.values[2 * i + 1];
    double once[UNIFORM_RESULTS];
    EXPECT_OK(functions_evaluate_once(plan, x, y, once));
    compare(x, y, &results.values[i * RESULTS], RESULTS);
    compare(x, y, once, UNIFORM_RESULTS);
  }
  free_samples();
  functions_destroy(plan);
  return failures != 0;
}
