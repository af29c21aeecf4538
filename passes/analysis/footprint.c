#include "analysis/footprint.h"

#include "analysis/planes.h"

static int64_t size_if_new(table *seen, MlirValue value) {
  if (TABLE_FIND(seen, value)) return 0;
  *TABLE_SLOT(seen, value) = seen;
  return reals_per_item(value);
}

int64_t bytes_touched(op_list chains, const target *machine) {
  int64_t most = 1;
  EACH (chain, chains) {
    table seen = {0};
    int64_t reals = 0;
    EACH (step, steps_in(*chain)) {
      EACH (each, readings_by(*step)) reals += size_if_new(&seen, each->value);
      for (int r = 0; r < mlirOperationGetNumResults(*step); r++) reals += size_if_new(&seen, ir_result(*step, r));
    }
    most = DG_MAX(most, reals * machine->real_bytes);
  }
  return most;
}

int items_that_fit_in_cache(op_list chains, const target *machine) {
  const int64_t packs = machine->l1_bytes / (bytes_touched(chains, machine) * machine->lanes);
  return (int)DG_MAX(packs, 1) * machine->lanes;
}

int packs_per_block(MlirOperation chain, const target *machine) {
  if (!chain_domain(chain)) return 1;
  const int items = chain_block(chain) ? chain_block(chain) : items_that_fit_in_cache((op_list){&chain, 1}, machine);
  return (int)dg_ceil_div(items, machine->lanes);
}

int64_t scratch_reals(MlirOperation chain) {
  int64_t reach = 0;
  EACH_IN (op, chain)
    for (int r = 0; r < mlirOperationGetNumResults(op); r++) {
      const storage place = storage_of(ir_result(op, r));
      if (place.kind == STORAGE_SCRATCH) reach = DG_MAX(reach, place.index + scratch_reals_of(ir_result(op, r)));
    }
  return reach;
}
