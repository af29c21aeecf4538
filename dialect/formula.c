// Terms: making them, folding them and walking them.
#include "formula.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "iteration.h"
#include "picks.h"

static double negate(double a) { return -a; }
static double add(double a, double b) { return a + b; }
static double subtract(double a, double b) { return a - b; }
static double multiply(double a, double b) { return a * b; }
static double divide(double a, double b) { return a / b; }
static double minimum(double a, double b) { return a < b || isnan(a) ? a : b; }
static double maximum(double a, double b) { return a > b || isnan(a) ? a : b; }
static double less(double a, double b) { return a < b; }
static double less_equal(double a, double b) { return a <= b; }
static double equal(double a, double b) { return a == b; }
static double not_equal(double a, double b) { return a != b; }
static double complement(double a) { return a == 0; }

static double log_mean(double a, double b) {
  const double low = minimum(a, b), high = maximum(a, b), gap = high - low;
  return a == b ? a : gap / (gap < low ? log1p(gap / low) : 2 * log(sqrt(high) / sqrt(low)));
}

#define UNARY(name) {#name, "math." #name, 1, .unary = (name)}

const term_info term_infos[TERM_KIND_COUNT] = {
    [TERM_CONSTANT] = {.op = "arith.constant"},
    [TERM_NEG] = {NULL, "arith.negf", 1, .unary = negate},
    [TERM_ADD] = {NULL, "arith.addf", 2, .binary = add},
    [TERM_SUB] = {NULL, "arith.subf", 2, .binary = subtract},
    [TERM_MUL] = {NULL, "arith.mulf", 2, .binary = multiply},
    [TERM_DIV] = {NULL, "arith.divf", 2, .binary = divide},
    [TERM_MIN] = {"min", "arith.minimumf", 2, .binary = minimum},
    [TERM_MAX] = {"max", "arith.maximumf", 2, .binary = maximum},
    [TERM_LESS] = {NULL, "arith.cmpf", 2, .binary = less},
    [TERM_LESS_EQUAL] = {NULL, "arith.cmpf", 2, .binary = less_equal},
    [TERM_EQUAL] = {NULL, "arith.cmpf", 2, .binary = equal},
    [TERM_NOT_EQUAL] = {NULL, "arith.cmpf", 2, .binary = not_equal},
    [TERM_AND] = {NULL, "arith.andi", 2, .binary = minimum},
    [TERM_OR] = {NULL, "arith.ori", 2, .binary = maximum},
    [TERM_NOT] = {NULL, "arith.xori", 1, .unary = complement},
    [TERM_SELECT] = {.op = "arith.select", .arity = 3},
    [TERM_LOG_MEAN] = {"log_mean", "dg.log_mean", 2, .binary = log_mean},
    [TERM_PICK] = {.op = "dg.pick", .arity = 1},
    [TERM_ARGUMENTS] = {.arity = 2},
    [TERM_LOOP] = {.op = "dg.iterate", .arity = 2},
    [TERM_RESULT] = {.arity = 1},
    [TERM_ABS] = {"abs", "math.absf", 1, .unary = fabs},
    [TERM_SQRT] = UNARY(sqrt),
    [TERM_FLOOR] = UNARY(floor),
    [TERM_CEIL] = UNARY(ceil),
    [TERM_TRUNC] = UNARY(trunc),
    [TERM_ROUND] = UNARY(round),
    [TERM_COPYSIGN] = {"copysign", "math.copysign", 2, .binary = copysign},
    [TERM_FMA] = {"fma", "math.fma", 3},
    [TERM_POW] = {"pow", "math.powf", 2, .binary = pow},
    [TERM_FMOD] = {"fmod", "arith.remf", 2, .binary = fmod},
    [TERM_ATAN2] = {"atan2", "math.atan2", 2, .binary = atan2},
    [TERM_CBRT] = UNARY(cbrt),
    [TERM_EXP] = UNARY(exp),
    [TERM_EXP2] = UNARY(exp2),
    [TERM_EXPM1] = UNARY(expm1),
    [TERM_LOG] = UNARY(log),
    [TERM_LOG2] = UNARY(log2),
    [TERM_LOG10] = UNARY(log10),
    [TERM_LOG1P] = UNARY(log1p),
    [TERM_SIN] = UNARY(sin),
    [TERM_COS] = UNARY(cos),
    [TERM_TAN] = UNARY(tan),
    [TERM_ASIN] = UNARY(asin),
    [TERM_ACOS] = UNARY(acos),
    [TERM_ATAN] = UNARY(atan),
    [TERM_SINH] = UNARY(sinh),
    [TERM_COSH] = UNARY(cosh),
    [TERM_TANH] = UNARY(tanh),
    [TERM_ASINH] = UNARY(asinh),
    [TERM_ACOSH] = UNARY(acosh),
    [TERM_ATANH] = UNARY(atanh),
    [TERM_ERF] = UNARY(erf),
    [TERM_ERFC] = UNARY(erfc),
};

double value_of_operation(term_kind kind, const double *operands) {
  const term_info *info = &term_infos[kind];
  if (kind == TERM_SELECT) return operands[0] != 0 ? operands[1] : operands[2];
  if (kind == TERM_FMA) return fma(operands[0], operands[1], operands[2]);
  return info->arity == 1 ? info->unary(operands[0]) : info->binary(operands[0], operands[1]);
}

const term *intern_term(formula *in, term made) {
  uint64_t key[4] = {made.kind | made.is_truth << 8 | made.is_loose << 9 | (uint64_t)made.component << 16};
  for (int i = 0; i < 3; i++) key[1 + i] = (uintptr_t)made.operands[i];
  if (made.kind == TERM_CONSTANT) memcpy(&key[1], &made.constant, sizeof made.constant);
  if (made.kind == TERM_INPUT) key[1] = (uintptr_t)made.field.ptr;
  if (made.detail) key[3] = (uintptr_t)made.detail;
  void **known = table_slot(&in->known, key, sizeof key);
  if (!*known) {
    made.id = in->term_count++;
    made.location = in->location;
    *known = memcpy(NEW(term, 1), &made, sizeof made);
  }
  ((term *)*known)->last_made = in->clock;
  return *known;
}

const term *term_constant(formula *in, double value) {
  return intern_term(in, (term){TERM_CONSTANT, .constant = value});
}
const term *term_truth(formula *in, bool value) {
  return intern_term(in, (term){TERM_CONSTANT, true, .constant = value});
}

const term *term_input(formula *in, MlirValue field, int component) {
  assert(component >= 0 && component < components_of(field));
  return term_real(in, field, component);
}

const term *term_real(formula *in, MlirValue field, int index) {
  return intern_term(in, (term){TERM_INPUT, .field = field, .component = index});
}

const term *term_variable(formula *in, int number) { return intern_term(in, (term){TERM_INPUT, .component = number}); }

term_list term_inputs(formula *in, MlirValue field) {
  term_list terms = {0};
  for (int c = 0; c < components_of(field); c++) PUSH(terms, term_input(in, field, c));
  return terms;
}

bool is_power_of_two(const term *t) { return t->kind == TERM_CONSTANT && fabs(frexp(t->constant, &(int){0})) == 0.5; }

static const term *whole_power(formula *in, const term *base, int exponent) {
  if (exponent == 0) return term_constant(in, 1);
  const term *half = whole_power(in, base, exponent / 2), *even = term_binary(in, TERM_MUL, half, half);
  return exponent % 2 ? term_binary(in, TERM_MUL, even, base) : even;
}

static const term *fold_power(formula *in, const term *base, const term *exponent) {
  enum { LARGEST_BY_PRODUCTS = 32 };
  const double size = fabs(exponent->constant);
  if (exponent->kind != TERM_CONSTANT || size > LARGEST_BY_PRODUCTS || 2 * size != floor(2 * size)) return NULL;
  const term *power = whole_power(in, base, (int)size);
  if (size != floor(size)) power = term_binary(in, TERM_MUL, power, term_unary(in, TERM_SQRT, base));
  return exponent->constant < 0 ? term_binary(in, TERM_DIV, term_constant(in, 1), power) : power;
}

static const term *binary(formula *in, term_kind kind, const term *a, const term *b, bool is_loose);

// A simpler term of the same value, or NULL. The constant operand of a commutative term comes first.
static const term *fold_sum(formula *in, term_kind kind, const term *a, const term *b, bool is_loose) {
  if (b->kind == TERM_NEG) return binary(in, kind == TERM_ADD ? TERM_SUB : TERM_ADD, a, b->operands[0], is_loose);
  if (kind == TERM_SUB) return is_constant(b, 0) && !signbit(b->constant) ? a : NULL;
  if (is_constant(a, 0) && signbit(a->constant)) return b;
  return a->kind == TERM_NEG ? binary(in, TERM_SUB, b, a->operands[0], is_loose) : NULL;
}

// Only the reciprocal of a power of two is exact. It must be a normal number in single precision too.
static const term *fold_division(formula *in, const term *a, const term *b) {
  if (!is_power_of_two(b) || !isnormal((float)b->constant) || !isnormal((float)(1 / b->constant))) return NULL;
  return term_binary(in, TERM_MUL, term_constant(in, 1 / b->constant), a);
}

// A condition that has been through a field, as 1 or 0.
static const term *fold_flag(const term *a, const term *b) {
  const bool is_flag = b->kind == TERM_SELECT && is_constant(b->operands[1], 1) && is_constant(b->operands[2], 0);
  return is_flag && is_constant(a, 0) ? b->operands[0] : NULL;
}

static const term *fold_binary(formula *in, term_kind kind, const term *a, const term *b) {
  switch (kind) {
  case TERM_MUL: return is_constant(a, 1) ? b : is_constant(a, -1) ? term_unary(in, TERM_NEG, b) : NULL;
  case TERM_DIV: return fold_division(in, a, b);
  case TERM_NOT_EQUAL: return fold_flag(a, b);
  case TERM_AND: return a->kind != TERM_CONSTANT ? NULL : a->constant != 0 ? b : a;
  case TERM_OR: return a->kind != TERM_CONSTANT ? NULL : a->constant != 0 ? a : b;
  case TERM_POW: return fold_power(in, a, b);
  default: return NULL;
  }
}

static bool gives_truth(term_kind kind) { return kind >= TERM_LESS && kind <= TERM_NOT; }
static bool takes_truth(term_kind kind) { return kind >= TERM_AND && kind <= TERM_NOT; }

static bool is_commutative(term_kind kind) {
  return kind == TERM_ADD || kind == TERM_MUL || kind == TERM_MIN || kind == TERM_MAX || kind == TERM_LOG_MEAN ||
         (kind >= TERM_EQUAL && kind <= TERM_OR);
}

const term *term_unary(formula *in, term_kind kind, const term *a) {
  assert(term_infos[kind].arity == 1 && a->is_truth == takes_truth(kind));
  if (a->kind == TERM_CONSTANT)
    return intern_term(in, (term){TERM_CONSTANT, gives_truth(kind), .constant = term_infos[kind].unary(a->constant)});
  if ((kind == TERM_NEG || kind == TERM_NOT) && a->kind == kind) return a->operands[0];
  return intern_term(in, (term){kind, gives_truth(kind), .operands = {a}});
}

static const term *binary(formula *in, term_kind kind, const term *a, const term *b, bool is_loose) {
  assert(term_infos[kind].arity == 2 && a->is_truth == takes_truth(kind) && b->is_truth == a->is_truth);
  if (a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT)
    return intern_term(
        in, (term){TERM_CONSTANT, gives_truth(kind), .constant = term_infos[kind].binary(a->constant, b->constant)});
  if (is_commutative(kind) && a->kind != TERM_CONSTANT && (b->kind == TERM_CONSTANT || b->id < a->id))
    return binary(in, kind, b, a, is_loose);
  const term *simpler =
      kind == TERM_ADD || kind == TERM_SUB ? fold_sum(in, kind, a, b, is_loose) : fold_binary(in, kind, a, b);
  return simpler ? simpler : intern_term(in, (term){kind, gives_truth(kind), is_loose, .operands = {a, b}});
}

// NULL unless this is a sum of a zero and something that is not constant.
static const term *without_zero(formula *in, term_kind kind, const term *a, const term *b) {
  if ((kind != TERM_ADD && kind != TERM_SUB) || a->kind == b->kind) return NULL;
  if (is_constant(a, 0)) return kind == TERM_ADD ? b : term_unary(in, TERM_NEG, b);
  return is_constant(b, 0) ? a : NULL;
}

const term *term_binary(formula *in, term_kind kind, const term *a, const term *b) {
  const term *single = without_zero(in, kind, a, b);
  return single ? single : binary(in, kind, a, b, false);
}

const term *term_loose_sum(formula *in, term_kind kind, const term *a, const term *b) {
  assert(kind == TERM_ADD || kind == TERM_SUB);
  const term *single = without_zero(in, kind, a, b);
  return single ? single : binary(in, kind, a, b, true);
}

const term *term_select(formula *in, const term *condition, const term *if_true, const term *if_false) {
  assert(condition->is_truth && if_true->is_truth == if_false->is_truth);
  if (condition->kind == TERM_CONSTANT || if_true == if_false) return condition->constant != 0 ? if_true : if_false;
  if (if_true->is_truth && if_true->kind == TERM_CONSTANT && if_false->kind == TERM_CONSTANT)
    return if_true->constant != 0 ? condition : term_unary(in, TERM_NOT, condition);
  return intern_term(in, (term){TERM_SELECT, if_true->is_truth, .operands = {condition, if_true, if_false}});
}

static const term *fused(formula *in, const term *a, const term *b, const term *c) {
  if (a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT && c->kind == TERM_CONSTANT)
    return term_constant(in, fma(a->constant, b->constant, c->constant));
  return intern_term(in, (term){TERM_FMA, .operands = {a, b, c}});
}

const term *term_make(formula *in, term_kind kind, const term *const *operands) {
  if (kind == TERM_SELECT) return term_select(in, operands[0], operands[1], operands[2]);
  if (kind == TERM_FMA) return fused(in, operands[0], operands[1], operands[2]);
  return term_infos[kind].arity == 1 ? term_unary(in, kind, operands[0])
                                     : binary(in, kind, operands[0], operands[1], false);
}

const term *term_remake(formula *in, const term *like, const term *const *operands) {
  if (like->kind == TERM_PICK) return term_pick(in, like->rows, like->component, operands[0]);
  if (like->kind == TERM_RESULT) return term_result(in, operands[0], like->component);
  if (is_tuple(like))
    return intern_term(in, (term){like->kind, .operands = {operands[0], operands[1]}, .loop = like->loop});
  return like->is_loose ? term_loose_sum(in, like->kind, operands[0], operands[1])
                        : term_make(in, like->kind, operands);
}

static term_list walk_on(term_list roots, table *done,
                         bool (*goes_before)(const void *context, const term *a, const term *b), const void *context) {
  term_list order = {0}, path = {0};
  EACH (root, roots) {
    if (!TABLE_FIND(done, *root)) PUSH(path, *root);
    while (path.count) {
      const term *top = path.items[path.count - 1], *pending = NULL;
      for (int i = 0; i < term_infos[top->kind].arity; i++) {
        const term *operand = top->operands[i];
        if (!TABLE_FIND(done, operand) && (!pending || (goes_before && goes_before(context, operand, pending))))
          pending = operand;
      }
      if (pending) {
        PUSH(path, pending);
        continue;
      }
      *TABLE_SLOT(done, top) = (void *)top;
      PUSH(order, top);
      path.count--;
    }
  }
  return order;
}

term_list walk_terms(term_list roots, bool (*goes_before)(const void *context, const term *a, const term *b),
                     const void *context) {
  return walk_on(roots, &(table){0}, goes_before, context);
}

term_list terms_in_order(term_list roots) { return walk_terms(roots, NULL, NULL); }
term_list further_terms(term_list roots, table *done) { return walk_on(roots, done, NULL, NULL); }

int use_count(const table *uses, const term *t) { return (int)unboxed(TABLE_FIND(uses, t)) + 1; }

static void add_use(table *uses, const term *t) {
  void **count = TABLE_SLOT(uses, t);
  *count = boxed(unboxed(*count) + 1);
}

table count_uses(term_list order, term_list roots) {
  table uses = {0};
  EACH (root, roots) add_use(&uses, *root);
  EACH (each, order)
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++) add_use(&uses, (*each)->operands[i]);
  return uses;
}

term_list rewrite_terms(formula *in, term_list roots,
                        const term *(*replace)(void *context, const term *old, const term *rebuilt), void *context) {
  const MlirLocation outer = in->location;
  const term_list order = terms_in_order(roots);
  table image = {0};
  EACH (each, order) {
    const term *old = *each, *operands[3] = {old, old, old};
    const int arity = term_infos[old->kind].arity;
    for (int i = 0; i < arity; i++) operands[i] = TABLE_FIND(&image, old->operands[i]);
    in->location = old->location;
    const term *replacement = replace(context, old, arity ? term_remake(in, old, operands) : old);
    *TABLE_SLOT(&image, old) = (void *)replacement;
  }
  in->location = outer;
  term_list rewritten = {0};
  EACH (root, roots) PUSH(rewritten, TABLE_FIND(&image, *root));
  return rewritten;
}
