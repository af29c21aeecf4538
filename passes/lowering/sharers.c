#include "lowering/sharers.h"

dg_slot_info sharers_slot(const kernel_description *kernel, MlirOperation continuous) {
  static const dg_reduction reductions[] = {
      [REDUCE_SUM] = DG_SUM, [REDUCE_MIN] = DG_MINIMUM, [REDUCE_MAX] = DG_MAXIMUM};
  return (dg_slot_info){DG_SLOT_SHARERS, temporary_index(kernel, ir_operand(continuous, 0)),
                        reductions[continuous_kind_of(continuous)]};
}

MlirValue emit_share(emitter *e, MlirOperation continuous, MlirValue sharers, MlirValue entry) {
  if (continuous_kind_of(continuous) != REDUCE_SUM) return (MlirValue){0};
  const MlirValue shares = emit_load_constant(e, data_pointer_type(e), sharers, offsetof(dg_pack_sharers, shares));
  return emit_load_constant(e, e->vector, emit_advance(e, shares, entry, vector_bytes(&e->machine)), 0);
}

// A lane's padding must leave it as it is, even if that is an infinity or -0.
static MlirValue emit_mean_with(emitter *e, MlirValue so_far, MlirValue value, MlirValue share) {
  const MlirValue moved = emit_multiply_add(e, share, emit_binary(e, TERM_SUB, value, so_far), so_far);
  if (e->machine.lanes == 1) return moved;
  const MlirValue sides[] = {share, emit_constant(e, 0)};
  return emit_choice(e, emit_term(e, &(term){TERM_EQUAL, .is_truth = true}, sides), so_far, moved);
}

MlirValue emit_with_sharer(emitter *e, MlirOperation continuous, MlirValue so_far, MlirValue value, MlirValue share) {
  if (share.ptr) return emit_mean_with(e, so_far, value, share);
  return emit_binary(e, continuous_kind_of(continuous) == REDUCE_MIN ? TERM_MIN : TERM_MAX, so_far, value);
}
