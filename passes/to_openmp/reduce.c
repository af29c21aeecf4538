// dg.fold, a component at a time.
#include "lowering/reductions.h"
#include "to_openmp/fields.h"
#include "to_openmp/product.h"

MlirValue emit_lanes_before(emitter *e, MlirValue end) {
  double *numbers = NEW(double, e->machine.lanes);
  for (int lane = 0; lane < e->machine.lanes; lane++) numbers[lane] = lane;
  const MlirValue operands[] = {emit_load_vector(e, emit_real_table(e, numbers, e->machine.lanes), 0),
                                emit_splat(e, emit(e, "arith.sitofp", VALUES(end), e->real))};
  return emit_term(e, &(term){TERM_LESS, .is_truth = true}, operands);
}

MlirValue emit_real_lanes(nest *n, MlirValue pack) {
  return emit_lanes_before(n->e, emit_add(n->e, EMIT_TASK(n, items), emit_scaled(n->e, pack, -n->e->machine.lanes)));
}

// Over the points of the current pack.
static MlirValue fold_pack(nest *n, MlirOperation fold, MlirValue component, MlirValue defect) {
  const int points = points_folded_by(fold, n->shape);
  return fold_points(&n->map, fold, (point_share){emit_integer(n->e, 0), .stride = 1, points, defect}, component);
}

static void fold_block(nest *n, MlirOperation fold) {
  emitter *e = n->e;
  const int64_t unit = vector_bytes(&e->machine);
  const dg_slot_info slot = partials_slot(fold, n->chain);
  const MlirValue component = begin_fixed_loop(e, slot.components);
  const folding pack = begin_folding(e, fold, emit_integer(e, 0), EMIT_TASK(n, packs), 1, n->packs_per_block);
  enter_pack(n, pack.index);
  const MlirValue own = fold_pack(n, fold, component, (MlirValue){0}), neutral = emit_neutral(e, fold);
  const MlirValue total = end_folding(e, pack, emit_choice(e, emit_real_lanes(n, pack.index), own, neutral));
  const MlirValue partials = emit_advance(e, emit_slot(n, slot), EMIT_TASK(n, block), slot.components * unit);
  emit_store(e, total, emit_advance(e, partials, component, unit), 0);
  end_void_region(e);
}

static void fold_items(nest *n, MlirOperation fold) {
  emitter *e = n->e;
  const MlirValue target = ir_operand(fold, 0);
  per_pack defects = {0};
  if (reduce_defect(fold)) defects = emit_pack_table(n, defect_slot(n->kernel->module, fold), sizeof(dg_pack_geometry));
  enter_pack(n, begin_packs(n));
  const MlirValue defect = emit_pack_entry(n, defects, n->pack), component = begin_fixed_loop(e, components_of(target));
  const MlirValue total = fold_pack(n, fold, component, defect);
  emit_store(e, total, emit_advance(e, find_field(n, target)->in_pack, component, vector_bytes(&e->machine)), 0);
  end_void_region(e);
  end_void_region(e);
}

void fold_in_lanes(nest *n, MlirOperation fold) {
  const fold_reach reach = reach_of_fold(fold);
  (reach == FOLDS_ITEMS ? fold_items : reach == FOLDS_ALL ? fold_block : collapse_in_lanes)(n, fold);
}
