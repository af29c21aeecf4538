#include "lowering/product.h"

#include "lowering/reductions.h"

dg_slot_info factor_slot(const kernel_description *kernel, int chain, MlirValue field) {
  const char *domain = space_of(kernel->kernel, field)->domain->name;
  return (dg_slot_info){DG_SLOT_FACTOR, chain, domain_index(kernel->module, domain)};
}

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
