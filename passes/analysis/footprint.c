#include "analysis/footprint.h"

#include "analysis/parameters.h"
#include "analysis/planes.h"

static int64_t size_if_new(table *seen, MlirValue value) {
  if (TABLE_FIND(seen, value)) return 0;
  *TABLE_SLOT(seen, value) = seen;
  return reals_per_item(value);
}

int64_t bytes_touched(op_list chains, const target *machine) {
  int64_t most = 1;
  EACH (chain, chains) {
    const op_list steps = steps_of(ir_body(*chain));
    table seen = {0};
    int64_t reals = 0;
    EACH (step, steps) {
      const reading_list readings = readings_by(*step);
      EACH (each, readings) reals += size_if_new(&seen, each->value);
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
  const op_list steps = steps_of(ir_body(chain));
  int64_t reach = 0;
  EACH (step, steps)
    for (int r = 0; r < mlirOperationGetNumResults(*step); r++) {
      const storage place = storage_of(ir_result(*step, r));
      if (place.kind == STORAGE_SCRATCH) reach = DG_MAX(reach, place.index + scratch_reals_of(ir_result(*step, r)));
    }
  return reach;
}

// A parameter that is updated in place is fetched once.
static void add_missed(missed_list *missed, MlirOperation step, MlirValue value) {
  if (!site_of(value).space) return;
  const storage place = storage_of(value);
  EACH (other, *missed)
    if (storage_of(other->value).kind == place.kind && storage_of(other->value).index == place.index) return;
  PUSH(*missed, (missed_value){step, value});
}

missed_list values_missed_by(MlirOperation chain) {
  const op_list steps = steps_of(ir_body(chain));
  missed_list missed = {0};
  EACH (step, steps) {
    const reading_list readings = readings_by(*step);
    EACH (each, readings) {
      const storage_kind kind = storage_of(each->value).kind;
      if (kind == STORAGE_PARAM || kind == STORAGE_MEMORY) add_missed(&missed, *step, each->value);
    }
    for (int r = 0; r < mlirOperationGetNumResults(*step); r++) {
      const MlirValue result = ir_result(*step, r);
      if (storage_of(result).kind != STORAGE_SCRATCH && !is_streamed_result(result)) add_missed(&missed, *step, result);
    }
  }
  return missed;
}

int64_t reals_of_missed(missed_value missed, dg_shape shape) {
  return (int64_t)point_count(missed.step, site_of(missed.value), shape) * components_of(missed.value);
}
