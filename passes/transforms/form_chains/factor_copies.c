#include "transforms/form_chains/factor_copies.h"

#include "analysis/layouts.h"
#include "editing.h"
#include "products.h"

static void copy_after(MlirOperation collapse) {
  const builder at = ir_before(mlirOperationGetNextInBlock(collapse));
  const MlirValue totals = ir_result(collapse, 0);
  const op_list users = ir_users(totals);
  const MlirValue copy = build_copy(&at, totals);
  set_name(copy, name_of(totals));
  EACH (user, users) mlirOperationReplaceUsesOfWith(*user, totals, copy);
}

void copy_plain_factors(MlirOperation kernel) {
  EACH_OP (op, ir_body(kernel)) {
    if (is_collapse(op) && needs_conversion(ir_result(op, 0))) copy_after(op);
    if (kind_of(op) != OP_SPREAD || !needs_conversion(ir_operand(op, 0))) continue;
    const builder at = ir_before(op);
    const MlirValue copy = build_copy(&at, ir_operand(op, 0));
    set_name(copy, name_of(ir_operand(op, 0)));
    mlirOperationSetOperand(op, 0, copy);
  }
}

bool runs_over_product_of(MlirOperation step, const char *domain) {
  return domain && domain_of(step) &&
         place_of_factor(find_space(step, domain), find_space(step, domain_of(step))) != NO_FACTOR;
}

static const char *factor_of(MlirOperation collapse) {
  return space_of(collapse, ir_result(collapse, 0))->domain->name;
}

bool collapses_elsewhere(MlirOperation step, op_list steps) {
  if (!is_collapse(step)) return false;
  EACH (other, steps)
    if (is_collapse(*other) && factor_of(*other) != factor_of(step)) return true;
  return false;
}
