#include "lowering/product.h"

#include "lowering/reductions.h"

// The chains of a sweep have the same blocks.
static int first_in_sweep(const kernel_description *kernel, int chain) {
  while (chain_is_lagged(kernel->chains.items[chain])) chain--;
  return chain;
}

dg_slot_info factor_slot(const kernel_description *kernel, int chain, const space_info *space) {
  return (dg_slot_info){DG_SLOT_FACTOR, first_in_sweep(kernel, chain),
                        domain_index(kernel->module, space->domain->name)};
}

dg_slot_info axis_slot(const kernel_description *kernel, MlirOperation axis) {
  return (dg_slot_info){DG_SLOT_AXIS, domain_index(kernel->module, set_along(axis)->name)};
}

dg_slot_info shift_slot(const kernel_description *kernel, int chain, MlirOperation shift) {
  return (dg_slot_info){DG_SLOT_SHIFT, temporary_index(kernel, ir_operand(shift, 0)), way_of_shift(shift),
                        .chain = first_in_sweep(kernel, chain)};
}

bool is_along_rows(MlirOperation op) { return axis_of(op) == space_of(op, ir_result(op, 0))->factors.count - 1; }

bool varies_within_block(MlirOperation chain, MlirValue field) {
  return place_of_factor(space_of(chain, field), find_space(chain, chain_domain(chain))) == TRAILING_FACTOR;
}

void emit_end_of_collapse(emitter *host, kernel_description *kernel, MlirOperation collapse, MlirValue plan) {
  const MlirValue result = ir_operand(collapse, 0);
  const int64_t facts[] = {
      kernel->index,
      domain_index(kernel->module, find_space(collapse, site_of_type(type_folded_by(collapse)).space)->domain->name),
      slot_index(kernel, whole_field_slot(kernel, result)),
      space_index(kernel->module, site_of(result)),
      components_of(result),
      reduction_in_runtime(collapse)};
  value_list arguments = {0};
  PUSH(arguments, plan);
  for (int i = 0; i < DG_COUNT(facts); i++) PUSH(arguments, emit_integer(host, facts[i]));
  emit_call(host, "dg_call_end_collapse", arguments, VOID);
}
