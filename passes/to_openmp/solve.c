// dg.solve, with an item in each lane.
#include "lowering/solve.h"
#include "analysis/unknowns.h"
#include "sparse.h"
#include "to_openmp/step.h"

static item_values values_in(step *s, MlirValue field, per_pack stored, MlirValue pack) {
  const int64_t unit = vector_bytes(&s->e->machine);
  return (item_values){emit_pack_entry(s, stored, pack), unit * components_of(field), unit};
}

void emit_solve(step *s) {
  const MlirValue input = ir_operand(s->op, 0), entries = entries_of(s->op), result = ir_result(s->op, 0);
  const per_pack stored[] = {emit_stored_value(s, input), emit_stored_value(s, entries), emit_stored_value(s, result)};
  solve_buffers buffers = {.work = {emit_work_space(s, solve_work_points(s->op)), vector_bytes(&s->e->machine)}};
  const MlirValue pack = begin_packs(s, NOTHING);
  buffers.input = values_in(s, input, stored[0], pack);
  buffers.entries = values_in(s, entries, stored[1], pack);
  buffers.result = values_in(s, result, stored[2], pack);
  emit_solution(s->e, s->op, buffers);
  end_void_region(s->e);
}
