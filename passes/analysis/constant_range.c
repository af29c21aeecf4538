#include "analysis/constant_range.h"

#include <float.h>
#include <math.h>

#include "matrices.h"
#include "recurrence.h"
#include "support/text.h"
#include "target.h"

static bool is_too_large(double value) { return isfinite(value) && isinf((float)value); }
static bool is_too_small(double value) { return fabs(value) < FLT_MIN && (float)value != value; }

static range_fault fault_at(MlirLocation where, const char *what, double value) {
  return (range_fault){format("%s %g is too %s for f32, which holds sizes from %.2g to %.2g; rescale the units, order "
                              "the products so that each stays in range, or use --precision=f64",
                              what, value, is_too_large(value) ? "large" : "small", FLT_MIN, FLT_MAX),
                       where};
}

// Pointwise work ------------------------------------------------------------------------------------------------------

// The terms that must not be zero: divisors and arguments of logarithms, and the factors of those.
static table find_poles(term_list order) {
  table poles = {0};
  for (int64_t k = order.count - 1; k >= 0; k--) {
    const term *t = order.items[k];
    const bool passes_on = t->kind == TERM_MUL || t->kind == TERM_SQRT || t->kind == TERM_ABS || t->kind == TERM_NEG;
    for (int i = 0; i < term_infos[t->kind].arity; i++)
      if ((t->kind == TERM_DIV && i == 1) || (t->kind >= TERM_LOG && t->kind <= TERM_LOG10) ||
          (passes_on && TABLE_FIND(&poles, t)))
        *TABLE_SLOT(&poles, t->operands[i]) = (void *)t;
  }
  return poles;
}

// A tiny addend is lost in any sum, unless it is there to keep that from zero. As a bound, a huge number is as good as
// infinity, and a tiny one need only differ from zero.
static bool is_harmless(double value, const term *user, const table *poles) {
  const bool is_comparison = user->kind == TERM_LESS || user->kind == TERM_LESS_EQUAL;
  if (is_too_large(value)) return is_comparison || user->kind == (value > 0 ? TERM_MIN : TERM_MAX);
  if (is_sum(user)) return (float)value != 0 || !TABLE_FIND(poles, user);
  return (float)value != 0 && (is_comparison || user->kind == TERM_MIN || user->kind == TERM_MAX);
}

// Its first value that is out of range, or 0. `user` is NULL for a result. In a loop over levels, a table stands for a
// constant in each turn.
static double harmful_value(const recurrence *loop, const term *t, const term *user, const table *poles) {
  const double *values = t->kind == TERM_CONSTANT ? &t->constant : NULL;
  if (loop && t->kind == TERM_INPUT && tap_of(loop, t)->kind == TAP_TABLE) values = tap_of(loop, t)->table;
  for (int k = 0; values && k < (t->kind == TERM_CONSTANT ? 1 : loop->turns); k++)
    if ((is_too_large(values[k]) || is_too_small(values[k])) && !(user && is_harmless(values[k], user, poles)))
      return values[k];
  return 0;
}

static range_fault check_terms(MlirOperation op, const recurrence *loop, term_list roots) {
  const term_list order = terms_in_order(roots);
  const table poles = find_poles(order);
  EACH (user, order)
    for (int i = 0; i < term_infos[(*user)->kind].arity; i++) {
      const double value = harmful_value(loop, (*user)->operands[i], *user, &poles);
      if (value != 0) return fault_at((*user)->location, "the constant", value);
    }
  EACH (root, roots) {
    const double value = harmful_value(loop, *root, NULL, &poles);
    if (value != 0) return fault_at(mlirOperationGetLocation(op), "the constant", value);
  }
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

static range_fault check_op(MlirOperation op) {
  if (kind_of(op) == OP_MAP) return check_terms(op, NULL, all_terms(read_map(&(formula){0}, op, NULL)));
  if (kind_of(op) == OP_OPERATOR) return check_matrix(op);
  if (kind_of(op) != OP_RECURRENCE) return (range_fault){0};
  const recurrence loop = read_recurrence(&(formula){0}, op);
  return check_terms(op, &loop, put_values(&loop));
}

range_fault find_constant_out_of_range(MlirOperation module) {
  if (target_of(module).real_bytes != sizeof(float)) return (range_fault){0};
  const op_list kernels = module_kernels(module);
  EACH (kernel, kernels)
    EACH_OP (op, ir_body(*kernel)) {
      const range_fault found = check_op(op);
      if (found.message) return found;
    }
  return (range_fault){0};
}
