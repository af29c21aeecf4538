// dg.reduce, a component at a time.
#include "lowering/reductions.h"
#include "to_openmp/product.h"
#include "to_openmp/step.h"

// Over the points of one pack, for the component at `values`.
static MlirValue reduce_points(step *s, MlirValue values) {
  emitter *e = s->e;
  const MlirValue input = ir_operand(s->op, 0);
  const int64_t stride = (int64_t)components_of(input) * vector_bytes(&e->machine);
  const MlirValue others = emit_integer(e, point_count(s->op, site_of(input), s->shape) - 1);
  const MlirValue point = begin_loop(e, others, VALUES(emit_load_vector(e, values, 0)));
  const MlirValue next = emit_load(e, e->vector, emit_advance(e, values, point, stride), stride);
  return end_region(e, VALUES(emit_combine(e, s->op, carried_values(e).items[0], next))).items[0];
}

MlirValue emit_real_lanes(step *s, MlirValue pack) {
  emitter *e = s->e;
  double *numbers = NEW(double, e->machine.lanes);
  for (int lane = 0; lane < e->machine.lanes; lane++) numbers[lane] = lane;
  const MlirValue left = emit_add(e, EMIT_TASK(s, items), emit_scaled(e, pack, -e->machine.lanes));
  const MlirValue operands[] = {emit_load_vector(e, emit_real_table(e, numbers, e->machine.lanes), 0),
                                emit_splat(e, emit(e, "arith.sitofp", VALUES(left), e->real))};
  return emit_term(e, &(term){TERM_LESS, .is_truth = true}, operands);
}

static void reduce_block(step *s, per_pack input, MlirValue component) {
  emitter *e = s->e;
  const int64_t unit = vector_bytes(&e->machine);
  const MlirValue pack = begin_packs(s, VALUES(emit_neutral(e, s->op)));
  const MlirValue so_far = carried_values(e).items[0], own = reduce_points(s, emit_pack_entry(s, input, pack));
  const MlirValue masked =
      emit_term(e, &(term){TERM_SELECT}, (MlirValue[]){emit_real_lanes(s, pack), own, emit_neutral(e, s->op)});
  const MlirValue total = end_region(e, VALUES(emit_combine(e, s->op, so_far, masked))).items[0];
  const dg_slot_info slot = partials_slot(s->op, s->chain);
  const MlirValue partials = emit_advance(e, emit_slot(s, slot), EMIT_TASK(s, block), slot.components * unit);
  emit_store(e, total, emit_advance(e, partials, component, unit), 0);
}

static void reduce_items(step *s, per_pack input, MlirValue component) {
  emitter *e = s->e;
  per_pack result = emit_stored_value(s, ir_result(s->op, 0));
  result.first = emit_advance(e, result.first, component, vector_bytes(&e->machine));
  const MlirValue pack = begin_packs(s, NOTHING);
  emit_store(e, reduce_points(s, emit_pack_entry(s, input, pack)), emit_pack_entry(s, result, pack), 0);
  end_void_region(e);
}

void emit_reduce(step *s) {
  if (is_collapse(s->op)) {
    emit_collapse(s);
    return;
  }
  per_pack input = emit_stored_value(s, ir_operand(s->op, 0));
  const MlirValue component = begin_fixed_loop(s->e, components_of(ir_result(s->op, 0)));
  input.first = emit_advance(s->e, input.first, component, vector_bytes(&s->e->machine));
  (is_global_reduction(s->op) ? reduce_block : reduce_items)(s, input, component);
  end_void_region(s->e);
}
