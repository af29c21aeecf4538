#include "lowering/reductions.h"

#include <math.h>

#include "analysis/parameters.h"

static const struct {
  term_kind combine;
  double neutral;
  dg_reduction in_runtime;
} reductions[] = {[REDUCE_SUM] = {TERM_ADD, 0, DG_SUM},
                  [REDUCE_MIN] = {TERM_MIN, INFINITY, DG_MINIMUM},
                  [REDUCE_MAX] = {TERM_MAX, -INFINITY, DG_MAXIMUM}};

dg_reduction reduction_in_runtime(MlirOperation reduce) { return reductions[reduce_kind_of(reduce)].in_runtime; }

dg_slot_info partials_slot(MlirOperation reduce, int chain) {
  const MlirValue result = ir_result(reduce, 0);
  return (dg_slot_info){DG_SLOT_PARTIALS, chain, reduction_in_runtime(reduce), components_of(result),
                        uniform_index(result)};
}

MlirValue emit_neutral(emitter *e, MlirOperation reduce) {
  return emit_constant(e, reductions[reduce_kind_of(reduce)].neutral);
}

MlirValue emit_combine(emitter *e, MlirOperation reduce, MlirValue a, MlirValue b) {
  return emit_binary(e, reductions[reduce_kind_of(reduce)].combine, a, b);
}
