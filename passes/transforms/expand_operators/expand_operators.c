// Opens every element operator into constant matrices, metric terms and pointwise work. What it makes is the same for
// every target.
#include "editing.h"
#include "passes.h"
#include "transforms/expand_operators/modal_operators.h"
#include "transforms/expand_operators/nodal_operators.h"
#include "transforms/expand_operators/own_operators.h"

static bool run(MlirOperation kernel, bool option) {
  (void)option;
  erase_dead_ops(kernel);
  expand_own_operators(kernel);
  expand_modal_operators(kernel);
  const op_list ops = ir_ops(ir_body(kernel));
  EACH (op, ops)
    if (is_element_operator(kind_of(*op))) expand_operator(*op, false);
  erase_dead_ops(kernel);
  return true;
}

const pass expand_operators_pass = {"dg-expand-operators", "Open DG operators into matrices, metric terms and maps",
                                    .needs = MATHEMATICAL, EXPANDED, .run_on_kernel = run};
