// dg.reduce, a component at a time.
#include "to_openmp/folding.h"
#include "to_openmp/product.h"

// Over the points of one pack, for the component at `values`.
static MlirValue reduce_points(step *s, MlirValue values) {
  emitter *e = s->e;
  const MlirValue input = ir_operand(s->op, 0);
  const int64_t stride = (int64_t)components_of(input) * vector_bytes(&e->machine);
  const int others = point_count(s->op, site_of(input), s->shape) - 1;
  const folding point = begin_folding(s, emit_integer(e, others), others, emit_load_vector(e, values, 0));
  return end_folding(s, point, emit_load(e, e->vector, emit_advance(e, values, point.index, stride), stride));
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
  const folding pack = begin_folding(s, EMIT_TASK(s, packs), s->packs_per_block, emit_neutral(e, s->op));
  const MlirValue own = reduce_points(s, emit_pack_entry(s, input, pack.index));
  const MlirValue masked =
      emit_term(e, &(term){TERM_SELECT}, (MlirValue[]){emit_real_lanes(s, pack.index), own, emit_neutral(e, s->op)});
  const MlirValue total = end_folding(s, pack, masked);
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

// Sums every component of a pack, unless its weights are all zero.
static void sum_defects(step *s) {
  emitter *e = s->e;
  const MlirValue given = ir_operand(s->op, 0);
  const int64_t unit = vector_bytes(&e->machine), components = components_of(given);
  const int points = point_count(s->op, site_of(given), s->shape);
  const per_pack input = emit_stored_value(s, given), result = emit_stored_value(s, ir_result(s->op, 0));
  const per_pack defects = emit_pack_table(s, defect_slot(s->kernel->module, s->op), sizeof(dg_pack_geometry));
  const MlirValue pack = begin_packs(s, NOTHING), entry = emit_pack_entry(s, defects, pack);
  const MlirValue weights = emit_load_pointer(e, entry, offsetof(dg_pack_geometry, values)),
                  form = emit_load_int32(e, entry, offsetof(dg_pack_geometry, form));
  const MlirValue count = emit_choice(e, emit_compare(e, IS_EQUAL, form, emit_integer(e, DG_POINTWISE)),
                                      emit_integer(e, points), emit_integer(e, 0));
  const MlirValue component = begin_fixed_loop(e, components);
  const MlirValue values = emit_advance(e, emit_pack_entry(s, input, pack), component, unit);
  const folding point = begin_folding(s, count, points, emit_neutral(e, s->op));
  const MlirValue weight = emit_load_vector(e, emit_advance(e, weights, point.index, unit), 0),
                  value = emit_load_vector(e, emit_advance(e, values, point.index, components * unit), 0);
  const MlirValue sum = end_folding(s, point, emit_binary(e, TERM_MUL, weight, value));
  emit_store(e, sum, emit_advance(e, emit_pack_entry(s, result, pack), component, unit), 0);
  end_void_region(e);
  end_void_region(e);
}

static void reduce_components(step *s) {
  per_pack input = emit_stored_value(s, ir_operand(s->op, 0));
  const MlirValue component = begin_fixed_loop(s->e, components_of(ir_result(s->op, 0)));
  input.first = emit_advance(s->e, input.first, component, vector_bytes(&s->e->machine));
  (is_global_reduction(s->op) ? reduce_block : reduce_items)(s, input, component);
  end_void_region(s->e);
}

void emit_reduce(step *s) {
  (is_collapse(s->op) ? emit_collapse : reduce_defect(s->op) ? sum_defects : reduce_components)(s);
}
