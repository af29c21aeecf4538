// Asks that each gradient which --dg-fuse-gradients has left be stored whole, by a launch of its own. On a GPU, its
// parts would otherwise crowd the shared memory of the work that reads it.
#include "ops.h"
#include "passes.h"

static bool run(MlirOperation kernel, bool option) {
  (void)option;
  EACH_IN (op, kernel)
    if (kind_of(op) == OP_GRAD && placement_of(op) == PLACE_FREELY) set_placement(op, PLACE_IN_MEMORY);
  return true;
}

const pass store_gradients_pass = {"dg-store-gradients", "Store whole the gradients that are not fused",
                                   .needs = MATHEMATICAL, .run_on_kernel = run};
