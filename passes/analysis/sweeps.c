#include "analysis/sweeps.h"

#include "products.h"

sweep_list sweeps_of(MlirOperation kernel) {
  sweep_list sweeps = {0};
  EACH (chain, chains_of(kernel)) {
    if (!sweeps.count || !chain_is_lagged(*chain)) PUSH(sweeps, (op_list){0});
    PUSH(sweeps.items[sweeps.count - 1], *chain);
  }
  return sweeps;
}

bool is_in_lagged_sweep(MlirOperation chain) {
  const MlirOperation next = mlirOperationGetNextInBlock(chain);
  return chain_is_lagged(chain) || (kind_of(next) == OP_CHAIN && chain_is_lagged(next));
}

bool has_collapse(MlirOperation chain) {
  EACH_IN (op, chain)
    if (is_collapse(op)) return true;
  return false;
}

bool can_be_in_lagged_sweep(MlirOperation chain) {
  return chain_domain(chain) && !has_collapse(chain) &&
         (!is_over_product(chain) || find_space(chain, chain_domain(chain))->is_on_grid);
}
