#include "analysis/residues.h"

#include <math.h>

__extension__ typedef unsigned __int128 wide;

static const residue prime = UINT64_MAX - 58;

static residue plus(residue a, residue b) { return (residue)(((wide)a + b) % prime); }
static residue minus(residue a, residue b) { return plus(a, prime - b); }
static residue times(residue a, residue b) { return (residue)((wide)a * b % prime); }

static residue power(residue base, uint64_t exponent) {
  residue result = 1;
  for (; exponent; exponent /= 2, base = times(base, base))
    if (exponent % 2) result = times(result, base);
  return result;
}

static residue hash(term_kind kind, uint64_t a, uint64_t b) {
  return mixed_bits(mixed_bits(mixed_bits(kind + 1) + a) + b) % prime;
}

// Not 0 for a divisor of 0, or infinities would cancel.
static residue over(residue a, residue b) { return b ? times(a, power(b, prime - 2)) : hash(TERM_DIV, a, 0); }

residue residue_of_constant(double value) {
  if (!isfinite(value)) return hash(TERM_CONSTANT, isnan(value), value > 0);
  int exponent;
  const residue digits = (residue)ldexp(frexp(fabs(value), &exponent), 53);
  const residue size = exponent >= 53 ? times(digits, power(2, exponent - 53)) : over(digits, power(2, 53 - exponent));
  return value < 0 ? minus(0, size) : size;
}

static residue absolute(residue x) { return hash(TERM_ABS, times(x, x), 0); }

static residue odd(term_kind kind, residue x) {
  return x <= minus(0, x) ? hash(kind, x, 0) : minus(0, hash(kind, minus(0, x), 0));
}

static residue logarithm(term_kind kind, residue x) {
  return x <= over(1, x) ? hash(kind, x, 0) : minus(0, hash(kind, over(1, x), 0));
}

residue residue_of_operation(term_kind kind, residue a, residue b, residue c) {
  switch (kind) {
  case TERM_NEG: return minus(0, a);
  case TERM_ADD: return plus(a, b);
  case TERM_SUB: return minus(a, b);
  case TERM_MUL:
  case TERM_AND: return times(a, b);
  case TERM_FMA: return plus(times(a, b), c);
  case TERM_DIV: return over(a, b);
  case TERM_ABS: return absolute(a);
  case TERM_MIN: return over(minus(plus(a, b), absolute(minus(a, b))), 2);
  case TERM_MAX: return over(plus(plus(a, b), absolute(minus(a, b))), 2);
  case TERM_LOG_MEAN: return hash(kind, plus(a, b), times(a, b));
  case TERM_LESS:
  case TERM_LESS_EQUAL: return hash(kind, minus(a, b), 0);
  case TERM_EQUAL:
  case TERM_NOT_EQUAL: return a == b ? hash(kind, a, 1) : hash(kind, absolute(minus(a, b)), 0); // x == x tests for NaN
  case TERM_OR: return minus(plus(a, b), times(a, b));
  case TERM_NOT: return minus(1, a);
  case TERM_SELECT: return plus(c, times(a, minus(b, c)));
  case TERM_LOG:
  case TERM_LOG2:
  case TERM_LOG10: return logarithm(kind, a);
  case TERM_SIN:
  case TERM_TAN:
  case TERM_ATAN:
  case TERM_SINH:
  case TERM_TANH:
  case TERM_ATANH:
  case TERM_ERF: return odd(kind, a);
  case TERM_COS:
  case TERM_COSH: return hash(kind, absolute(a), 0);
  default: return hash(kind, a, b);
  }
}

residue residue_of_term(const term *t, const residue *operands) {
  if (!is_opaque(t)) return residue_of_operation(t->kind, operands[0], operands[1], operands[2]);
  return hash(t->kind, hash(t->kind, (uintptr_t)t->detail, t->component) ^ operands[0], operands[1]);
}

residue arbitrary_residue(int variable) { return hash(TERM_INPUT, variable, 0); }
residue opposite_residue(residue x) { return minus(0, x); }

const residue *residues_of(term_list order, const residue *of_variables) {
  int ids = 0;
  EACH (each, order) ids = DG_MAX(ids, (*each)->id + 1);
  residue *values = NEW(residue, ids);
  EACH (each, order) {
    const term *t = *each;
    residue given[3] = {0};
    for (int i = 0; i < term_infos[t->kind].arity; i++) given[i] = values[t->operands[i]->id];
    if (t->kind == TERM_INPUT)
      values[t->id] = of_variables ? of_variables[t->component] : arbitrary_residue(t->component);
    else
      values[t->id] = t->kind == TERM_CONSTANT ? residue_of_constant(t->constant) : residue_of_term(t, given);
  }
  return values;
}
