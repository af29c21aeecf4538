// Opens every element operator into constant matrices, metric terms and pointwise work (expansion.h).
#include "editing.h"
#include "passes.h"
#include "target.h"
#include "transforms/expand_operators/modal_operators.h"
#include "transforms/expand_operators/nodal_operators.h"
#include "transforms/expand_operators/own_operators.h"

// On a GPU, a gradient that --dg-fuse-gradients has left is stored whole.
static void expand(MlirOperation op) {
  if (kind_of(op) == OP_GRAD && target_of(op).gpu && placement_of(op) == PLACE_FREELY)
    set_placement(op, PLACE_IN_MEMORY);
  expand_operator(op, false);
}

static bool run(MlirOperation kernel, bool option) {
  (void)option;
  erase_dead_ops(kernel);
  expand_own_operators(kernel);
  expand_modal_operators(kernel);
  const op_list ops = ir_ops(ir_body(kernel));
  EACH (op, ops)
    if (is_element_operator(kind_of(*op))) expand(*op);
  erase_dead_ops(kernel);
  return true;
}

const pass expand_operators_pass = {"dg-expand-operators", "Open DG operators into matrices, metric terms and maps",
                                    .needs = BEFORE_CHAINS, .run_on_kernel = run};
