#include "builtins/arithmetic.h"

#include "levels/levels.h"

const term *single_term(formula *in, int variant, const term *const *entries) {
  return term_make(in, variant, entries);
}

// NumPy's remainder, which has the divisor's sign.
static const term *floored_remainder(formula *in, int variant, const term *const *entries) {
  (void)variant;
  const term *divisor = entries[1], *zero = term_constant(in, 0), *rest = term_make(in, TERM_FMOD, entries);
  const term *has_wrong_sign =
      term_select(in, term_binary(in, TERM_LESS, divisor, zero), term_binary(in, TERM_LESS, zero, rest),
                  term_binary(in, TERM_LESS, rest, zero));
  return term_select(in, has_wrong_sign, term_binary(in, TERM_ADD, rest, divisor), rest);
}

// Room for the result of an elementwise operation.
static tensor broadcast_result(workspace *work, const char *what, const tensor *operands, int count) {
  tensor widest = operands[0];
  place at = UNIFORM;
  for (const tensor *operand = operands; operand < operands + count; operand++) {
    if (!widest.shape.rank) widest = *operand;
    if (operand->shape.rank && !same_shape(operand->shape, widest.shape))
      fail(here(work), "'%s' needs equal shapes or a scalar, but has %s and %s", what, describe_tensor(widest),
           describe_tensor(*operand));
    at = common_place(at, operand->place, here(work));
  }
  return new_tensor(work, widest.shape, at);
}

tensor elementwise(workspace *work, const char *what, scalar_rule *rule, int variant, const tensor *operands,
                   int count) {
  tensor result = broadcast_result(work, what, operands, count);
  for (int i = 0; i < size_of(result.shape); i++) {
    const term *entries[MAX_OPERANDS] = {0};
    for (int j = 0; j < count; j++) entries[j] = entry_of(operands[j], i);
    result.terms[i] = rule(&work->formula, variant, entries);
    result.is_truth = result.terms[i]->is_truth;
    spend(work, 1);
  }
  return result;
}

static bool annihilates(workspace *work, tensor a, int i, const term *other) {
  return a.shape.rank && is_constant(a.terms[i], 0) && other->kind != TERM_CONSTANT &&
         !(work->trial && is_known_in_each_turn(work->trial, other));
}

// In a loop over levels, an entry may be a structural zero in only some of the turns.
static const term *factor_of(workspace *work, tensor a, int i, const term *other) {
  return work->trial && a.shape.rank ? guard_factor(work->trial, a.terms[i], other) : other;
}

const term *multiply_entries(workspace *work, tensor a, int i, tensor b, int j) {
  const term *x = entry_of(a, i), *y = entry_of(b, j);
  spend(work, 1);
  if (annihilates(work, a, i, y)) return x;
  if (annihilates(work, b, j, x)) return y;
  const term *left = factor_of(work, b, j, x);
  return term_binary(&work->formula, TERM_MUL, left, factor_of(work, a, i, y));
}

static tensor add(workspace *work, const char *what, term_kind kind, tensor a, tensor b) {
  const tensor result = broadcast_result(work, what, (tensor[]){a, b}, 2);
  for (int i = 0; i < size_of(result.shape); i++) {
    const term *x = entry_of(a, i), *y = entry_of(b, i);
    const bool has_absent_term = (a.shape.rank && is_constant(x, 0)) || (b.shape.rank && is_constant(y, 0));
    result.terms[i] = has_absent_term ? term_binary(&work->formula, kind, x, y)
                                      : term_make(&work->formula, kind, (const term *[]){x, y});
    spend(work, 1);
  }
  return result;
}

static tensor multiply(workspace *work, tensor a, tensor b) {
  const tensor result = broadcast_result(work, "*", (tensor[]){a, b}, 2);
  for (int i = 0; i < size_of(result.shape); i++) result.terms[i] = multiply_entries(work, a, i, b, i);
  return result;
}

static tensor divide(workspace *work, tensor a, tensor b) {
  const tensor result = broadcast_result(work, "/", (tensor[]){a, b}, 2);
  for (int i = 0; i < size_of(result.shape); i++) {
    const term *x = entry_of(a, i), *y = entry_of(b, i);
    result.terms[i] =
        annihilates(work, a, i, y) ? x : term_binary(&work->formula, TERM_DIV, x, factor_of(work, a, i, y));
  }
  return result;
}

// The sum over k < count of a[i + k] b[j + k * spacing]. Constant products are summed without making a term of each.
static const term *inner_product(workspace *work, tensor a, int i, tensor b, int j, int spacing, int count) {
  formula *in = &work->formula;
  const term *sum = term_constant(in, 0);
  double known = 0;
  spend(work, count / 8); // constants take no memory
  for (; count; count--, i++, j += spacing) {
    if (a.terms[i]->kind == TERM_CONSTANT && b.terms[j]->kind == TERM_CONSTANT)
      known += a.terms[i]->constant * b.terms[j]->constant;
    else
      sum = term_loose_sum(in, TERM_ADD, sum, multiply_entries(work, a, i, b, j));
  }
  return term_loose_sum(in, TERM_ADD, sum, term_constant(in, known));
}

// Axes before a matrix's last two are a stack of matrices, which pair up from the last.
static tensor stacked_product(workspace *work, const char *what, tensor a, tensor b) {
  const bool splits_a = a.shape.rank >= b.shape.rank, splits_b = b.shape.rank >= a.shape.rank;
  const int count = (splits_a ? a : b).shape.extents[0];
  if (!count || (splits_b && b.shape.extents[0] != count))
    fail(here(work), "'%s' cannot pair the matrices in %s and %s", what, describe_tensor(a), describe_tensor(b));
  tensor_list products = {0};
  spend(work, 16 * (int64_t)count);
  for (int i = 0; i < count; i++)
    PUSH(products, matrix_product(work, what, splits_a ? row_of(a, i) : a, splits_b ? row_of(b, i) : b));
  return stack_rows(work, products);
}

tensor matrix_product(workspace *work, const char *what, tensor a, tensor b) {
  if (!a.shape.rank || !b.shape.rank) fail(here(work), "'%s' needs two tensors; multiply by a scalar with '*'", what);
  const int count = last_extent(a.shape), other = b.shape.extents[DG_MAX(b.shape.rank - 2, 0)];
  if (count != other)
    fail(here(work), "'%s' cannot multiply %s by %s: it sums over axes of lengths %d and %d", what, describe_tensor(a),
         describe_tensor(b), count, other);
  if (b.shape.rank > 2) return stacked_product(work, what, a, b);
  const shape rows = axes_of(a.shape, 0, a.shape.rank - 1), columns = axes_of(b.shape, 1, b.shape.rank);
  const tensor result = new_tensor(work, join_shapes(work, rows, columns), common_place(a.place, b.place, here(work)));
  const int width = size_of(columns);
  for (int i = 0; i < size_of(rows); i++)
    for (int j = 0; j < width; j++) result.terms[i * width + j] = inner_product(work, a, i * count, b, j, width, count);
  return result;
}

tensor apply_prefix(workspace *work, token_kind symbol, tensor operand) {
  const char *what = token_spellings[symbol];
  (symbol == TOKEN_NOT ? require_truths : require_reals)(operand, what, here(work));
  if (symbol == TOKEN_PLUS) return operand;
  return elementwise(work, what, single_term, symbol == TOKEN_NOT ? TERM_NOT : TERM_NEG, &operand, 1);
}

tensor apply_infix(workspace *work, token_kind symbol, tensor left, tensor right) {
  // clang-format off
  static const struct {
    term_kind kind;
    bool swaps;
  } terms[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = {TERM_ADD, false},        [TOKEN_MINUS] = {TERM_SUB, false},     [TOKEN_CARET] = {TERM_POW, false},
    [TOKEN_AND] = {TERM_AND, false},         [TOKEN_OR] = {TERM_OR, false},
    [TOKEN_EQUAL] = {TERM_EQUAL, false},     [TOKEN_NOT_EQUAL] = {TERM_NOT_EQUAL, false},
    [TOKEN_LESS] = {TERM_LESS, false},       [TOKEN_LESS_EQUAL] = {TERM_LESS_EQUAL, false},
    [TOKEN_GREATER] = {TERM_LESS, true},     [TOKEN_GREATER_EQUAL] = {TERM_LESS_EQUAL, true},
  };
  // clang-format on
  const char *what = token_spellings[symbol];
  const bool swaps = terms[symbol].swaps;
  const tensor operands[] = {swaps ? right : left, swaps ? left : right};
  for (int i = 0; i < 2; i++)
    (symbol == TOKEN_AND || symbol == TOKEN_OR ? require_truths : require_reals)(operands[i], what, here(work));
  switch (symbol) {
  case TOKEN_PLUS:
  case TOKEN_MINUS: return add(work, what, terms[symbol].kind, left, right);
  case TOKEN_STAR: return multiply(work, left, right);
  case TOKEN_SLASH: return divide(work, left, right);
  case TOKEN_AT: return matrix_product(work, what, left, right);
  case TOKEN_PERCENT: return elementwise(work, what, floored_remainder, 0, operands, 2);
  default: return elementwise(work, what, single_term, terms[symbol].kind, operands, 2);
  }
}

tensor choose(workspace *work, tensor condition, tensor then, tensor otherwise) {
  const bool fit = !then.shape.rank || !otherwise.shape.rank || same_shape(then.shape, otherwise.shape);
  if (!fit || then.is_truth != otherwise.is_truth)
    fail(here(work), "one arm gives %s, but the other gives %s", describe_tensor(then), describe_tensor(otherwise));
  return elementwise(work, "if", single_term, TERM_SELECT, (tensor[]){condition, then, otherwise}, 3);
}
