#include "analysis/sweeps.h"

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
