// Asks that each gradient which --dg-fuse-gradients has left be stored whole, by a launch of its own. On a GPU, its
// parts would otherwise crowd the shared memory of the work that reads it.
#include "ops.h"
#include "passes.h"

static void store(MlirOperation grad) {
  if (placement_of(grad) == PLACE_FREELY) set_placement(grad, PLACE_IN_MEMORY);
}

const pass store_gradients_pass = {"dg-store-gradients", "Store whole the gradients that are not fused",
                                   .needs = MATHEMATICAL, .on = OP_GRAD, .rewrite = store};
