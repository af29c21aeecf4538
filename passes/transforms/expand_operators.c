// Opens every element operator into constant matrices, metric terms and pointwise work (expansion.h).
#include "passes.h"
#include "transforms/editing.h"
#include "transforms/expansion.h"

static bool run(MlirOperation kernel, bool option) {
  (void)option;
  if (!expect_no_chains(kernel, expand_operators_pass.name)) return false;
  erase_dead_ops(kernel);
  const op_list ops = ir_ops(ir_body(kernel));
  EACH (op, ops)
    if (is_element_operator(kind_of(*op))) expand_operator(*op, false);
  erase_dead_ops(kernel);
  return true;
}

const pass expand_operators_pass = {"dg-expand-operators", "Open DG operators into matrices, metric terms and maps",
                                    .run_on_kernel = run};
