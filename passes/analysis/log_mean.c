#include "analysis/log_mean.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "iteration.h"

static const term *scaled(formula *in, double factor, const term *t) {
  return term_binary(in, TERM_MUL, term_constant(in, factor), t);
}

static const term *polynomial(formula *in, const double *coefficients, int count, const term *x) {
  const term *first = term_constant(in, coefficients[0]);
  if (count == 1) return first;
  return term_binary(in, TERM_ADD, first, term_binary(in, TERM_MUL, x, polynomial(in, coefficients + 1, count - 1, x)));
}

// It does not divide 0 by 0 where the quotient is not wanted, for the sake of programs that trap.
static const term *quotient_or(formula *in, const term *is_wanted, const term *above, const term *below,
                               const term *otherwise) {
  const term *safe = term_select(in, is_wanted, below, term_constant(in, 1));
  return term_select(in, is_wanted, term_binary(in, TERM_DIV, above, safe), otherwise);
}

// With h = (a + b) / 2 and t = (b - a) / h, the mean is h over the sum of t^2k / (4^k (2k + 1)) (Ismail and Roe). This
// inverts that series. Its ninth term is below a rounding of f64 for t^2 < 0.07.
static const term *open_log_mean(formula *in, const term *a, const term *b) {
  double series[8] = {1};
  for (int k = 1; k < DG_COUNT(series); k++)
    for (int j = 1; j <= k; j++) series[k] -= series[k - j] * ldexp(1, -2 * j) / (2 * j + 1);
  const term *h = term_binary(in, TERM_ADD, scaled(in, 0.5, a), scaled(in, 0.5, b)),
             *gap = term_binary(in, TERM_SUB, b, a);
  const term *t = term_binary(in, TERM_DIV, gap, h), *square = term_binary(in, TERM_MUL, t, t);
  const term *near = term_binary(in, TERM_MUL, h, polynomial(in, series, DG_COUNT(series), square));

  // The roots keep the ratio from overflowing.
  const term *is_far = term_binary(in, TERM_LESS, term_constant(in, 0.07), square);
  const term *high = term_unary(in, TERM_SQRT, term_binary(in, TERM_MAX, a, b)),
             *low = term_unary(in, TERM_SQRT, term_binary(in, TERM_MIN, a, b));
  const term *logarithm = scaled(in, 2, term_unary(in, TERM_LOG, term_binary(in, TERM_DIV, high, low)));
  return quotient_or(in, is_far, term_unary(in, TERM_ABS, gap), logarithm,
                     term_select(in, term_binary(in, TERM_EQUAL, a, b), a, near));
}

static const term *open_if_mean(void *in, const term *old, const term *rebuilt) {
  (void)old;
  return rebuilt->kind == TERM_LOG_MEAN ? open_log_mean(in, rebuilt->operands[0], rebuilt->operands[1]) : rebuilt;
}

term_list open_log_means(formula *in, term_list roots) {
  return rewrite_terms(in, transform_loops(in, roots, open_log_means), open_if_mean, in);
}

// Finite even for 0, so that the mean of two zeros is one too.
static const term *finite_log(formula *in, const term *x) {
  return term_binary(in, TERM_MAX, term_constant(in, -1e30), term_unary(in, TERM_LOG, x));
}

// With L = log b - log a, the mean is (a + b) tanh(L / 2) / L. The terms of that series fall by about (L / pi)^2.
const term *open_log_mean_by_logs(formula *in, const term *a, const term *b, int real_bytes) {
  static const double series[] = {1.0 / 2, -1.0 / 24, 1.0 / 240, -17.0 / 40320, 31.0 / 725760};
  const double rounding = (real_bytes == sizeof(float) ? FLT_EPSILON : DBL_EPSILON) / 2;
  const term *reach = term_constant(in, M_PI * M_PI * pow(rounding, 1.0 / DG_COUNT(series)));
  const term *l = term_binary(in, TERM_SUB, finite_log(in, b), finite_log(in, a)),
             *square = term_binary(in, TERM_MUL, l, l);
  const term *near =
      term_binary(in, TERM_MUL, term_binary(in, TERM_ADD, a, b), polynomial(in, series, DG_COUNT(series), square));
  return quotient_or(in, term_binary(in, TERM_LESS, reach, square), term_binary(in, TERM_SUB, b, a), l, near);
}

static MlirWalkResult note_mean(MlirOperation op, void *found) {
  if (strcmp(ir_name(op), term_infos[TERM_LOG_MEAN].op) == 0) *(MlirOperation *)found = op;
  return MlirWalkResultAdvance;
}

MlirOperation find_log_mean(MlirOperation within) {
  MlirOperation found = {0};
  mlirOperationWalk(within, note_mean, &found, MlirWalkPreOrder);
  return found;
}
