// dg.solve, with a thread for each item.
#include "lowering/solve.h"
#include "analysis/footprint.h"
#include "analysis/unknowns.h"
#include "sparse.h"
#include "to_gpu/launch.h"

static item_values values_of(launch *l, MlirValue value, spot item) {
  const block_field field = emit_block_field(l, value);
  return (item_values){emit_point_address(l, field, item), l->e->machine.real_bytes, field.component_stride};
}

void emit_solve_phase(launch *l, MlirOperation solve) {
  const MlirValue input = ir_operand(solve, 0), entries = entries_of(solve), result = ir_result(solve, 0);
  order_accesses(l, LIST_OF(access_list, access, access_to(input, false, false), access_to(entries, false, false),
                            access_to(result, true, false),
                            (access){STORAGE_SCRATCH, scratch_reals(l->chain), INT64_MAX, true}));
  const spot item = begin_points(l, 1, NOTHING);
  // As components, so that the same place of neighbouring items is in neighbouring banks.
  const block_field work = emit_scratch_field(l, scratch_reals(l->chain), 1, solve_work_points(solve));
  solve_buffers buffers = {.work = {emit_point_address(l, work, item), work.component_stride}};
  buffers.input = values_of(l, input, item);
  buffers.entries = values_of(l, entries, item);
  buffers.result = values_of(l, result, item);
  emit_solution(l->e, solve, buffers);
  end_void_region(l->e);
}
