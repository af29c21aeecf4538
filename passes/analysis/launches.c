#include "analysis/launches.h"

#include "analysis/contraction.h"
#include "analysis/pressure.h"

int64_t shared_bytes_for_values(const gpu_model *gpu) {
  return gpu->shared_bytes - 1024 - SHARED_BYTES_FOR_TABLES - 1024;
}

int64_t launch_scratch_reals(MlirOperation chain) {
  int64_t work = 0;
  EACH_OP (op, ir_body(chain)) {
    if (kind_of(op) != OP_APPLY) continue;
    DG_EACH_SHAPE (shape, find_space(op, domain_of(op))->shapes)
      work = DG_MAX(work, (int64_t)plan_contraction(op, shape).work_points * components_of(ir_result(op, 0)));
  }
  return scratch_reals(chain) + work;
}

int registers_to_allow(MlirOperation chain) {
  const int estimate = pressure_of_chain(chain, target_of(chain).real_bytes).registers;
  return estimate <= 64 ? 64 : estimate <= 176 ? 128 : MOST_REGISTERS_IN_A_THREAD;
}

sweep_list phases_of(MlirOperation chain) {
  const op_list steps = steps_of(ir_body(chain));
  sweep_list phases = {0};
  for (int k = 0; k < steps.count; k++) {
    if (k == 0 || phase_of(steps.items[k]) < 0 || phase_of(steps.items[k]) != phase_of(steps.items[k - 1]))
      PUSH(phases, (op_list){0});
    PUSH(phases.items[phases.count - 1], steps.items[k]);
  }
  return phases;
}

site site_of_phase(op_list phase) {
  const MlirOperation first = phase.items[0];
  return site_of(is_global_reduction(first) ? ir_operand(first, 0) : ir_result(first, 0));
}
