// dg.reduce. Lanes of a warp combine by shuffles, and a block's warps through shared memory, always in the same order.
#include "lowering/reductions.h"
#include "to_gpu/launch.h"

MlirValue reduce_lanes(emitter *e, MlirOperation reduce, MlirValue value, int width) {
  for (int distance = width / 2; distance > 0; distance /= 2) {
    const MlirOperation shuffle =
        ir_build(&e->at, (op_spec){"gpu.shuffle",
                                   VALUES(value, emit_integer(e, distance), emit_integer(e, WARP)),
                                   TYPES(e->real, e->mask),
                                   {{"mode", ir_attribute("#gpu<shuffle_mode xor>")}}});
    value = emit_combine(e, reduce, value, ir_result(shuffle, 0));
  }
  return value;
}

MlirValue end_reduction_loop(emitter *e, MlirOperation reduce, MlirValue of_turn) {
  const tally so_far = emit_tally_with(e, reduce, tally_of_values(carried_values(e)), of_turn);
  return end_region(e, values_of_tally(so_far)).items[0];
}

// The weights of an element's points in a sum with a defect, and how many there are: none if all would be zero.
typedef struct {
  MlirValue weights, count;
} weighting;

static weighting find_defect(launch *l, MlirOperation reduce, MlirValue element, int points) {
  emitter *e = l->e;
  const MlirValue entry =
      emit_element_entry(l, defect_slot(l->kernel->module, reduce), element, sizeof(dg_pack_geometry));
  const MlirValue form = emit_load_constant(e, e->integer, entry, offsetof(dg_pack_geometry, form));
  const MlirValue varies = emit_compare(e, IS_EQUAL, form, emit_integer(e, DG_POINTWISE));
  const MlirValue count = emit_choice(e, varies, emit_integer(e, points), emit_integer(e, 0));
  return (weighting){emit_load_constant(e, data_pointer_type(e), entry, offsetof(dg_pack_geometry, values)), count};
}

// Each item gets a power of two of lanes, which stride over its points.
static void reduce_items(launch *l, MlirOperation reduce, MlirValue component) {
  emitter *e = l->e;
  const MlirValue input = ir_operand(reduce, 0), zero = emit_integer(e, 0);
  const block_field from = emit_block_field(l, input), to = emit_block_field(l, ir_result(reduce, 0));
  const int points = point_count(reduce, site_of(input), l->shape);
  int width = 1;
  while (2 * width <= DG_MIN(points, WARP)) width *= 2;

  const MlirValue index =
      begin_strided_loop(e, l->thread, emit_integer(e, dg_ceil_div((int64_t)l->elements * width, WARP) * WARP),
                         emit_integer(e, l->threads), NOTHING);
  limit_unrolling(e, 1);
  const spot lane = {emit_divide(l, index, width), emit_modulo(l, index, width)};
  const MlirValue exists = emit_compare(e, IS_LESS, lane.element, l->items);
  const weighting by = reduce_defect(reduce)
                           ? find_defect(l, reduce, emit_choice(e, exists, lane.element, zero), points)
                           : (weighting){.count = emit_integer(e, points)};
  const MlirValue point =
      begin_strided_loop(e, lane.point, emit_choice(e, exists, by.count, zero), emit_integer(e, width),
                         values_of_tally(emit_tally(e, reduce, points / width)));
  const MlirValue address =
      emit_advance(e, emit_point_address(l, from, (spot){lane.element, point}), component, from.component_stride);
  MlirValue own = emit_component(l, from, address, 0);
  if (by.weights.ptr)
    own = emit_binary(e, TERM_MUL, own,
                      emit_load_constant(e, e->real, emit_advance(e, by.weights, point, e->machine.real_bytes), 0));
  const MlirValue total = reduce_lanes(e, reduce, end_reduction_loop(e, reduce, own), width);
  begin_if(e, emit_on_integers(e, "arith.andi", exists, emit_compare(e, IS_EQUAL, lane.point, zero)), NO_TYPES);
  emit_store(e, total, emit_advance(e, emit_point_address(l, to, lane), component, to.component_stride), 0);
  end_void_region(e);
  end_void_region(e);
}

// A block has one partial result for all the runs that it takes.
static void add_to_partial(launch *l, MlirOperation reduce, MlirValue component, MlirValue of_run) {
  emitter *e = l->e;
  const int real_bytes = e->machine.real_bytes;
  const dg_slot_info slot = partials_slot(reduce, l->chain_index);
  const int64_t bytes = (int64_t)dg_partial_width(&slot, true, 1) * real_bytes;
  const MlirValue partials = emit_advance(e, launch_slot(l, slot), l->block, slot.components * bytes);
  tally kept = {emit_advance(e, partials, component, bytes)};
  if (bytes > real_bytes) kept.carry = emit_offset(e, kept.total, real_bytes);
  emit_keep_tally(e, kept, emit_kept_tally_with(e, reduce, kept, emit_compare(e, IS_EQUAL, l->run, l->block), of_run));
}

static void reduce_block(launch *l, MlirOperation reduce, MlirValue component) {
  emitter *e = l->e;
  const MlirValue input = ir_operand(reduce, 0), zero = emit_integer(e, 0);
  const int real_bytes = e->machine.real_bytes;
  const block_field from = emit_block_field(l, input);
  const int points = point_count(reduce, site_of(input), l->shape);
  const spot at =
      begin_points(l, points, values_of_tally(emit_tally(e, reduce, (int64_t)points * l->elements / l->threads)));
  const MlirValue own =
      emit_component(l, from, emit_advance(e, emit_point_address(l, from, at), component, from.component_stride), 0);
  const MlirValue of_thread = end_reduction_loop(e, reduce, own);

  const MlirValue of_warp = reduce_lanes(e, reduce, of_thread, WARP),
                  warps = emit_shared_array(e, "shared_warps", MOST_THREADS_IN_A_BLOCK / WARP);
  begin_if(e, emit_compare(e, IS_EQUAL, emit_modulo(l, l->thread, WARP), zero), NO_TYPES);
  emit_store(e, of_warp, emit_advance(e, warps, emit_divide(l, l->thread, WARP), real_bytes), 0);
  end_void_region(e);
  emit_barrier(l);

  begin_if(e, emit_compare(e, IS_EQUAL, l->thread, zero), NO_TYPES);
  if (l->threads / WARP % 4 == 3) // LLVM may load three as four
    emit_store(e, of_warp, warps, (int64_t)(l->threads / WARP) * real_bytes);
  MlirValue total = emit_load_vector(e, warps, 0);
  for (int warp = 1; warp < l->threads / WARP; warp++)
    total = emit_combine(e, reduce, total, emit_load_vector(e, warps, warp));
  add_to_partial(l, reduce, component, total);
  end_void_region(e);
  emit_barrier(l);
}

void emit_reduction(launch *l, MlirOperation reduce) {
  const bool is_global = is_global_reduction(reduce);
  access_list accesses = {0};
  PUSH(accesses, access_to(ir_operand(reduce, 0), false, is_global));
  if (!is_global) PUSH(accesses, access_to(ir_result(reduce, 0), true, false));
  order_accesses(l, accesses);
  const MlirValue component = begin_fixed_loop(l->e, components_of(ir_result(reduce, 0)));
  (is_global ? reduce_block : reduce_items)(l, reduce, component);
  end_void_region(l->e);
}
