// Cuts fused work that has grown too large to run well: a loop over levels into several, and on a GPU a map into
// launches.
#include "transforms/split/split.h"

#include "analysis/dataflow.h"
#include "passes.h"
#include "target.h"

static void run(MlirOperation kernel) {
  target machine = target_of(kernel);
  machine.registers = kernel_registers(kernel, machine.registers);
  EACH (step, steps_in(kernel)) {
    if (kind_of(*step) == OP_RECURRENCE)
      split_recurrence(kernel, *step, &machine);
    else if (machine.gpu && kind_of(*step) == OP_MAP && domain_of(*step))
      split_into_launches(kernel, *step, &machine);
  }
}

const pass split_pass = {"dg-split", "Cut fused work that would spill or starve occupancy", .needs = EXPANDED,
                         .rewrite = run};
