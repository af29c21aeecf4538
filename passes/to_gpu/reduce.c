// dg.fold. Lanes of a warp combine by shuffles, and a block's warps through shared memory, always in the same order.
#include "lowering/reductions.h"
#include "to_gpu/launch.h"

MlirValue reduce_lanes(emitter *e, MlirOperation fold, MlirValue value, int width) {
  for (int distance = width / 2; distance > 0; distance /= 2) {
    const MlirOperation shuffle =
        ir_build(&e->at, (op_spec){"gpu.shuffle",
                                   VALUES(value, emit_integer(e, distance), emit_integer(e, WARP)),
                                   TYPES(e->real, e->mask),
                                   {{"mode", ir_attribute("#gpu<shuffle_mode xor>")}}});
    value = emit_combine(e, fold, value, ir_result(shuffle, 0));
  }
  return value;
}

MlirValue emit_folded(launch *l, MlirOperation fold, spot at, MlirValue component) {
  enter_spot(l, fold, at);
  return map_body(&l->map, fold, VALUES(at.point, component)).items[0];
}

// Each item gets a power of two of lanes, which stride over its points.
static void reduce_items(launch *l, MlirOperation fold, MlirValue component) {
  emitter *e = l->e;
  const MlirValue zero = emit_integer(e, 0);
  const block_field to = emit_block_field(l, ir_operand(fold, 0));
  const int points = points_folded_by(fold, l->shape);
  int width = 1;
  while (2 * width <= DG_MIN(points, WARP)) width *= 2;

  const MlirValue index =
      begin_strided_loop(e, l->thread, emit_integer(e, dg_ceil_div((int64_t)l->elements * width, WARP) * WARP),
                         emit_integer(e, l->threads), NOTHING);
  limit_unrolling(e, 1);
  const spot lane = {emit_divide(l->e, index, width), emit_modulo(l->e, index, width)};
  const MlirValue exists = emit_compare(e, IS_LESS, lane.element, l->items);
  point_share share = {lane.point, exists, width, points};
  if (reduce_defect(fold))
    share.defect = emit_element_entry(l, defect_slot(l->kernel->module, fold),
                                      emit_choice(e, exists, lane.element, zero), sizeof(dg_pack_geometry));
  enter_spot(l, fold, lane);
  const MlirValue total = reduce_lanes(e, fold, fold_points(&l->map, fold, share, component), width);
  begin_if(e, emit_on_integers(e, "arith.andi", exists, emit_compare(e, IS_EQUAL, lane.point, zero)), NO_TYPES);
  emit_store(e, total, emit_advance(e, emit_point_address(l, to, lane), component, to.component_stride), 0);
  end_void_region(e);
  end_void_region(e);
}

// A block has one partial result for all the runs that it takes.
static void add_to_partial(launch *l, MlirOperation fold, MlirValue component, MlirValue of_run) {
  emitter *e = l->e;
  const int real_bytes = e->machine.real_bytes;
  const dg_slot_info slot = partials_slot(fold, l->chain_index);
  const int64_t bytes = (int64_t)dg_partial_width(&slot, true, 1) * real_bytes;
  const MlirValue partials = emit_advance(e, launch_slot(l, slot), l->block, slot.components * bytes);
  tally kept = {emit_advance(e, partials, component, bytes)};
  if (bytes > real_bytes) kept.carry = emit_offset(e, kept.total, real_bytes);
  emit_keep_tally(e, kept, emit_kept_tally_with(e, fold, kept, emit_compare(e, IS_EQUAL, l->run, l->block), of_run));
}

static void reduce_block(launch *l, MlirOperation fold, MlirValue component) {
  emitter *e = l->e;
  const MlirValue zero = emit_integer(e, 0);
  const int real_bytes = e->machine.real_bytes, points = points_folded_by(fold, l->shape);
  const spot at =
      begin_points(l, points, values_of_tally(emit_tally(e, fold, (int64_t)points * l->elements / l->threads)));
  const MlirValue of_thread = end_tallying(e, fold, emit_folded(l, fold, at, component));

  const MlirValue of_warp = reduce_lanes(e, fold, of_thread, WARP),
                  warps = emit_shared_array(e, "shared_warps", MOST_THREADS_IN_A_BLOCK / WARP);
  begin_if(e, emit_compare(e, IS_EQUAL, emit_modulo(l->e, l->thread, WARP), zero), NO_TYPES);
  emit_store(e, of_warp, emit_advance(e, warps, emit_divide(l->e, l->thread, WARP), real_bytes), 0);
  end_void_region(e);
  emit_barrier(l);

  begin_if(e, emit_compare(e, IS_EQUAL, l->thread, zero), NO_TYPES);
  if (l->threads / WARP % 4 == 3) // LLVM may load three as four
    emit_store(e, of_warp, warps, (int64_t)(l->threads / WARP) * real_bytes);
  MlirValue total = emit_load_vector(e, warps, 0);
  for (int warp = 1; warp < l->threads / WARP; warp++)
    total = emit_combine(e, fold, total, emit_load_vector(e, warps, warp));
  add_to_partial(l, fold, component, total);
  end_void_region(e);
  emit_barrier(l);
}

void fold_over_threads(launch *l, MlirOperation fold) {
  const MlirValue component = begin_fixed_loop(l->e, components_of(ir_operand(fold, 0)));
  (reach_of_fold(fold) == FOLDS_ALL ? reduce_block : reduce_items)(l, fold, component);
  end_void_region(l->e);
}
