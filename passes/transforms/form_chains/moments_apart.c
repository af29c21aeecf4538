#include "transforms/form_chains/moments_apart.h"

#include "products.h"
#include "target.h"

static bool has_shift_on(op_list shifts, const char *domain) {
  EACH (shift, shifts)
    if (site_of(ir_result(*shift, 0)).space == domain) return true;
  return false;
}

static bool serves_only(const tiering *tiered, MlirOperation step, const bool *is_apart) {
  EACH (result, ir_results(step)) {
    if (is_final_value(*result)) return false;
    EACH (each, readings_of(*result))
      if (!is_apart[step_index(tiered, each->step)] || is_exchange(each->through)) return false;
  }
  return true;
}

static bool needs_rest_of_tier(const tiering *tiered, int s, const bool *is_apart) {
  EACH (each, readings_by(tiered->steps.items[s])) {
    const int writer = step_index(tiered, ir_definer(each->value));
    if (writer >= 0 && !is_apart[writer] && tiered->tiers[writer] == tiered->tiers[s] &&
        domain_of(ir_definer(each->value)))
      return true;
  }
  return false;
}

const bool *find_steps_set_apart(MlirOperation kernel, const tiering *tiered) {
  const op_list steps = tiered->steps, shifts = target_of(kernel).gpu ? (op_list){0} : ops_of_kind(kernel, OP_SHIFT);
  bool *is_apart = NEW(bool, steps.count);
  for (int64_t s = steps.count - 1; s >= 0; s--)
    is_apart[s] = has_shift_on(shifts, domain_of(steps.items[s])) &&
                  (is_collapse(steps.items[s]) || serves_only(tiered, steps.items[s], is_apart));
  for (int s = 0; s < steps.count; s++) is_apart[s] = is_apart[s] && !needs_rest_of_tier(tiered, s, is_apart);
  return is_apart;
}
