// Prepares each chain to be one launch in which threads cooperate on an element.
//
// A matrix reads other threads' points, so a field that comes from or goes to global memory gets a copy in shared
// memory for it. Then the steps are gathered into phases: through a phase each thread keeps its point, so what passes
// from step to step there stays in registers, and only what crosses phases is in shared memory.
#include "analysis/launches.h"
#include "analysis/parameters.h"
#include "editing.h"
#include "matrices/contraction.h"
#include "passes.h"

static bool is_inside(MlirOperation chain, MlirOperation op) {
  return op.ptr && mlirOperationEqual(parent_of(op), chain);
}

static bool is_yielded(MlirValue value) {
  EACH_USE (use, value)
    if (kind_of(mlirOpOperandGetOwner(use)) == OP_YIELD) return true;
  return false;
}

// The copy takes the place of the original for every reader in the chain but the neighbours.
static void share(MlirOperation chain, MlirValue value) {
  const MlirOperation writer = ir_definer(value);
  const builder at = ir_before(is_inside(chain, writer) ? mlirOperationGetNextInBlock(writer)
                                                        : mlirBlockGetFirstOperation(ir_body(chain)));
  const op_list users = ir_users(value);
  const MlirValue copy = build_copy(&at, value);
  set_name(copy, name_of(value));
  EACH (user, users)
    if (is_inside(chain, *user) && kind_of(*user) != OP_YIELD && !is_exchange(kind_of(*user)))
      mlirOperationReplaceUsesOfWith(*user, value, copy);
}

static void share_matrix_inputs(MlirOperation chain) {
  const op_list ops = ir_ops(ir_body(chain));
  EACH (op, ops)
    for (int i = 0; applies_matrix(kind_of(*op)) && i < mlirOperationGetNumOperands(*op); i++) {
      const MlirValue input = ir_operand(*op, i);
      if (!is_inside(chain, ir_definer(input)) || is_yielded(input)) share(chain, input);
    }
}

// Sum factorisation needs barriers of its own, before the last pass.
static bool has_inner_barriers(MlirOperation step) {
  if (kind_of(step) != OP_APPLY) return false;
  DG_EACH_SHAPE (shape, find_space(step, domain_of(step))->shapes)
    if (plan_contraction(step, shape).work_points) return true;
  return false;
}

static bool goes_by_points(MlirOperation step) { return kind_of(step) == OP_MAP || applies_matrix(kind_of(step)); }

static bool can_join(MlirOperation step, MlirOperation last) {
  if (!goes_by_points(step) || !goes_by_points(last) || has_inner_barriers(step) ||
      !same_site(site_of(ir_result(step, 0)), site_of(ir_result(last, 0))))
    return false;
  const reading_list readings = readings_by(step);
  EACH (each, readings) {
    const MlirOperation writer = ir_definer(each->value);
    if (!is_inside(parent_of(step), writer)) continue;
    const bool is_own_point = kind_of(step) == OP_MAP && each->through == OP_OTHER;
    if (phase_of(writer) < 0 || (phase_of(writer) == phase_of(last) && !is_own_point)) return false;
  }
  return true;
}

// Takes the steps in order, but lets a later one jump ahead into the current phase if it can.
static void form_phases(MlirOperation chain) {
  const op_list steps = steps_of(ir_body(chain));
  int phase = 0;
  EACH (first, steps) {
    if (phase_of(*first) >= 0) continue;
    set_phase(*first, phase);
    MlirOperation last = *first;
    bool has_passed_any = false;
    for (const MlirOperation *step = first + 1; step < steps.items + steps.count; step++) {
      if (phase_of(*step) >= 0) continue;
      if (!can_join(*step, last) || (has_passed_any && updates_argument(*step))) {
        has_passed_any = true;
        continue;
      }
      set_phase(*step, phase);
      last = *step;
    }
    phase++;
  }
  int64_t *keys = NEW(int64_t, steps.count);
  for (int s = 0; s < steps.count; s++) keys[s] = phase_of(steps.items[s]);
  arrange_steps(chain, sorted_steps(steps, keys));
}

static bool run(MlirOperation kernel, bool option) {
  (void)option;
  const op_list chains = chains_of(kernel);
  EACH (chain, chains) {
    if (!chain_domain(*chain) || has_phases(*chain)) continue;
    share_matrix_inputs(*chain);
    form_phases(*chain);
  }
  return true;
}

const pass promote_shared_pass = {"dg-promote-shared",
                                  "Spread an element over threads, with shared memory between them", .needs = IN_CHAINS,
                                  .run_on_kernel = run};
