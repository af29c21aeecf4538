#include "analysis/constant_range.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "analysis/formulas.h"
#include "iteration.h"
#include "matrices.h"
#include "picks.h"
#include "recurrence.h"
#include "support/text.h"
#include "target.h"

static bool is_too_large(double value) { return isfinite(value) && isinf((float)value); }
static bool is_too_small(double value) { return fabs(value) < FLT_MIN && (float)value != value; }

static range_fault fault_at(MlirLocation where, const char *what, double value) {
  return (range_fault){format("%s %g is too %s for f32, which holds sizes from %.2g to %.2g; rescale the units, order "
                              "the products so that each stays in range, %sor use --precision=f64",
                              what, value, is_too_large(value) ? "large" : "small", FLT_MIN, FLT_MAX,
                              is_too_large(value) ? "write inf for no bound, " : ""),
                       where};
}

// Pointwise work ------------------------------------------------------------------------------------------------------

typedef struct {
  MlirOperation op;
  const recurrence *loop; // or NULL
  term_list roots, order;
} body;

static body body_of(MlirOperation op) {
  body made = {op};
  if (kind_of(op) != OP_RECURRENCE) made.roots = roots_of_step(op);
  if (kind_of(op) == OP_RECURRENCE) {
    made.loop = COPY(read_recurrence(NEW(formula, 1), op));
    made.roots = put_values(made.loop);
  }
  made.order = terms_in_order(made.roots);
  return made;
}

static bool is_in_range(const term *t) {
  return t->kind == TERM_CONSTANT && !is_too_large(t->constant) && fabs(t->constant) >= FLT_MIN;
}

// The products in a `dot` or `@` that has some weight in range.
static table find_minor_products(term_list order) {
  table is_weighty = {0};
  EACH (each, order) {
    const term *t = *each;
    if (t->is_loose ? TABLE_FIND(&is_weighty, t->operands[0]) || TABLE_FIND(&is_weighty, t->operands[1])
                    : t->kind != TERM_MUL || t->operands[0]->kind != TERM_CONSTANT || is_in_range(t->operands[0]))
      *TABLE_SLOT(&is_weighty, t) = (void *)t;
  }
  for (int64_t k = order.count - 1; k >= 0; k--)
    for (int i = 0; order.items[k]->is_loose && TABLE_FIND(&is_weighty, order.items[k]) && i < 2; i++)
      *TABLE_SLOT(&is_weighty, order.items[k]->operands[i]) = (void *)order.items[k];
  return is_weighty;
}

// A tiny addend is lost in any sum. As a bound, a huge number is as good as infinity, and a tiny one need only differ
// from zero.
static bool is_harmless(double value, const term *t, const term *user, const table *minor_products) {
  const bool is_comparison = user->kind == TERM_LESS || user->kind == TERM_LESS_EQUAL;
  if (is_too_large(value)) return is_comparison || user->kind == (value > 0 ? TERM_MIN : TERM_MAX);
  if (user->kind == TERM_MUL) return t->kind == TERM_CONSTANT && TABLE_FIND(minor_products, user);
  return is_sum(user) || ((float)value != 0 && (is_comparison || user->kind == TERM_MIN || user->kind == TERM_MAX));
}

// Its first value that is out of range, or 0. `user` is NULL for a result. In a loop over levels, a table stands for a
// constant in each turn.
static double harmful_value(const recurrence *loop, const term *t, const term *user, const table *minor_products) {
  const double *values = t->kind == TERM_CONSTANT ? &t->constant : NULL;
  if (loop && t->kind == TERM_INPUT && tap_of(loop, t)->kind == TAP_TABLE) values = tap_of(loop, t)->table;
  for (int k = 0; values && k < (t->kind == TERM_CONSTANT ? 1 : loop->turns); k++)
    if ((is_too_large(values[k]) || is_too_small(values[k])) &&
        !(user && is_harmless(values[k], t, user, minor_products)))
      return values[k];
  return 0;
}

// A table may fall away to nothing, so only its largest entry has to be held.
static range_fault check_table(const term *pick) {
  double largest = 0;
  for (int row = 0; pick->rows->values.ptr && row < pick->rows->count; row++) {
    const double entry = picked_value(pick, row);
    if (isfinite(entry) && fabs(entry) > fabs(largest)) largest = entry;
  }
  return is_too_large(largest) || is_too_small(largest) ? fault_at(pick->location, "the entry", largest)
                                                        : (range_fault){0};
}

static range_fault check_work(const body *work, table *guard_of);

static range_fault check_inside(const body *work, const term *t) {
  if (t->kind == TERM_PICK) return check_table(t);
  if (t->kind != TERM_LOOP) return (range_fault){0};
  return check_work(&(body){work->op, NULL, t->loop->roots, terms_in_order(t->loop->roots)}, &(table){0});
}

static range_fault check_terms(const body *work) {
  EACH (each, work->order) {
    const range_fault found = check_inside(work, *each);
    if (found.message) return found;
  }
  const table minor_products = find_minor_products(work->order);
  EACH (user, work->order)
    for (int i = 0; i < term_infos[(*user)->kind].arity; i++) {
      const double value = harmful_value(work->loop, (*user)->operands[i], *user, &minor_products);
      if (value != 0) return fault_at((*user)->location, "the constant", value);
    }
  EACH (root, work->roots) {
    const double value = harmful_value(work->loop, *root, NULL, &minor_products);
    if (value != 0) return fault_at(mlirOperationGetLocation(work->op), "the constant", value);
  }
  return (range_fault){0};
}

// Guards --------------------------------------------------------------------------------------------------------------

// An addend that rounds to zero is not harmless if it was there to keep something from zero. `guard_of` follows such
// sums forwards, through terms and fields, for as long as the value could still be zero.

static const term *constant_in(const term *sum) { return sum->operands[sum->operands[0]->kind != TERM_CONSTANT]; }

static bool must_not_be_zero(const term *t, int operand) {
  if (t->kind == TERM_POW) return operand == 0 && t->operands[1]->constant <= 0;
  return t->kind == TERM_DIV ? operand == 1 : t->kind >= TERM_LOG && t->kind <= TERM_LOG10;
}

static bool passes_zero_on(const term *t) {
  if (is_sum(t) || t->kind == TERM_MAX) return !is_in_range(t->operands[0]) && !is_in_range(t->operands[1]);
  return !t->is_truth && t->kind != TERM_PICK && (t->kind <= TERM_POW || t->kind == TERM_CBRT);
}

static range_fault check_guards(const body *work, table *guard_of) {
  EACH (each, work->order) {
    const term *t = *each, *guard = NULL;
    const MlirValue field = work->loop && t->kind == TERM_INPUT ? tap_of(work->loop, t)->field : t->field;
    if (field.ptr) guard = TABLE_FIND(guard_of, field);
    if (is_sum(t) && constant_in(t)->constant != 0 && (float)constant_in(t)->constant == 0) guard = t;
    for (int i = 0; i < term_infos[t->kind].arity; i++) {
      const term *given = TABLE_FIND(guard_of, t->operands[i]);
      if (given && must_not_be_zero(t, i)) return fault_at(given->location, "the guard", constant_in(given)->constant);
      if (given && passes_zero_on(t)) guard = given;
    }
    if (guard) *TABLE_SLOT(guard_of, t) = (void *)guard;
  }
  const value_list operands = ir_operands(work->op), results = ir_results(work->op);
  void *guard = NULL;
  EACH (root, work->roots) guard = guard ? guard : TABLE_FIND(guard_of, *root);
  EACH (operand, operands) guard = guard || work->roots.count ? guard : TABLE_FIND(guard_of, *operand);
  EACH (result, results)
    if (guard) *TABLE_SLOT(guard_of, *result) = guard;
  return (range_fault){0};
}

// Matrices ------------------------------------------------------------------------------------------------------------

// The entries of a row are added up, so only its largest has to be held.
static range_fault check_matrix(MlirOperation op) {
  const dg_block *block = operator_of(op, 0, __builtin_ctz(space_of(op, ir_operand(op, 0))->shapes)).blocks;
  for (const dg_matrix *factor = block->factors; factor < block->factors + block->factor_count; factor++)
    for (int i = 0; i < factor->rows; i++) {
      const double largest = dg_largest_entry((dg_matrix){1, factor->columns, dg_row(*factor, i)});
      if (is_too_large(largest) || is_too_small(largest))
        return fault_at(mlirOperationGetLocation(op), format("in '%s', the entry", operator_name_of(op)), largest);
    }
  return (range_fault){0};
}

static range_fault check_work(const body *work, table *guard_of) {
  const range_fault found = kind_of(work->op) == OP_OPERATOR ? check_matrix(work->op) : check_terms(work);
  return found.message ? found : check_guards(work, guard_of);
}

range_fault find_constant_out_of_range(MlirOperation module) {
  if (target_of(module).real_bytes != sizeof(float)) return (range_fault){0};
  table guard_of = {0};
  EACH (kernel, module_kernels(module))
    EACH_OP (op, ir_body(*kernel)) {
      const range_fault found = check_work((body[]){body_of(op)}, &guard_of);
      if (found.message) return found;
    }
  return (range_fault){0};
}
