#include "transforms/open_grids/scaled.h"

#include <math.h>

// Constants that differ only by rounding become one, so that the terms with them do too.
static double snapped(double value) {
  enum { BITS = 44 };
  int exponent;
  const double mantissa = frexp(fabs(value), &exponent), rounded = ldexp(round(ldexp(mantissa, BITS)), -BITS);
  void **known = TABLE_SLOT(memo_table("scales"), rounded);
  if (!*known) *known = COPY(rounded == 1 || rounded == 0.5 ? rounded : mantissa);
  return copysign(ldexp(*(double *)*known, exponent), value);
}

scaled as_scaled(formula *in, const term *t) {
  if (t->is_truth) return (scaled){1, t};
  if (is_constant(t, 0)) return (scaled){0};
  if (is_power_of_two(t) && fabs(log2(fabs(t->constant))) <= 8) return (scaled){t->constant, term_constant(in, 1)};
  return t->kind == TERM_NEG ? (scaled){-1, t->operands[0]} : (scaled){1, t};
}

const term *applied(formula *in, scaled x) {
  if (!x.of || !is_real(x.of)) return x.of ? x.of : term_constant(in, 0);
  const term *size = term_binary(in, TERM_MUL, term_constant(in, snapped(fabs(x.scale))), x.of);
  return x.scale < 0 ? term_unary(in, TERM_NEG, size) : size;
}

scaled scaled_sum(formula *in, scaled a, scaled b) {
  if (!a.of || !b.of) return a.of ? a : b;
  if (a.of == b.of) return snapped(b.scale / a.scale) == -1 ? (scaled){0} : (scaled){a.scale + b.scale, a.of};
  return times(a.scale, as_scaled(in, term_binary(in, TERM_ADD, a.of, applied(in, times(1 / a.scale, b)))));
}

// In a long product the scale would grow, and the term shrink, until neither fitted a float.
scaled scaled_product(formula *in, scaled a, scaled b) {
  if (!a.of || !b.of) return (scaled){0};
  const scaled product = {a.scale * b.scale, term_binary(in, TERM_MUL, a.of, b.of)};
  return fabs(log2(fabs(product.scale))) > 16 ? (scaled){1, applied(in, product)} : product;
}

scaled scaled_choice(formula *in, const term *condition, scaled if_true, scaled if_false) {
  if (condition->kind == TERM_CONSTANT) return condition->constant != 0 ? if_true : if_false;
  if (!if_true.of && !if_false.of) return if_true;
  // A value that the user gave has a power of two, and so comes through with its own bits.
  const bool keeps_false = !if_true.of || (if_false.of && fabs(frexp(if_false.scale, &(int){0})) == 0.5);
  const double scale = keeps_false ? if_false.scale : if_true.scale;
  return (scaled){scale, term_select(in, condition, applied(in, times(1 / scale, if_true)),
                                     applied(in, times(1 / scale, if_false)))};
}

// A sign does not need the scale.
static scaled compared_with_zero(formula *in, term_kind kind, scaled a, scaled b) {
  const scaled own = a.of ? a : b;
  const term *sides[] = {own.of ? own.of : term_constant(in, 0), term_constant(in, 0)};
  const bool is_first = (a.of != NULL) == (own.scale > 0);
  return (scaled){1, term_binary(in, kind, sides[!is_first], sides[is_first])};
}

scaled scaled_operation(formula *in, const term *like, const scaled *operands) {
  const term_kind kind = like->kind;
  const scaled a = operands[0], b = term_infos[kind].arity > 1 ? operands[1] : a;
  switch (kind) {
  case TERM_NEG: return times(-1, a);
  case TERM_ADD: return scaled_sum(in, a, b);
  case TERM_SUB: return scaled_sum(in, a, times(-1, b));
  case TERM_MUL: return scaled_product(in, a, b);
  case TERM_DIV: return a.of ? (scaled){a.scale, term_binary(in, kind, a.of, applied(in, b))} : a;
  case TERM_ABS: return a.of ? (scaled){fabs(a.scale), term_unary(in, kind, a.of)} : a;
  case TERM_SELECT: return scaled_choice(in, a.of, b, operands[2]);
  default: break;
  }
  if (kind >= TERM_LESS && kind <= TERM_NOT_EQUAL && (!a.of || !b.of)) return compared_with_zero(in, kind, a, b);
  const term *whole[3];
  for (int i = 0; i < 3; i++) whole[i] = applied(in, operands[DG_MIN(i, term_infos[kind].arity - 1)]);
  return as_scaled(in, term_remake(in, like, whole));
}
