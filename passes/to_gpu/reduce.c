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
  const MlirValue point = begin_strided_loop(e, lane.point, emit_choice(e, exists, emit_integer(e, points), zero),
                                             emit_integer(e, width), VALUES(emit_neutral(e, reduce)));
  const MlirValue address =
      emit_advance(e, emit_point_address(l, from, (spot){lane.element, point}), component, from.component_stride);
  const MlirValue so_far = emit_combine(e, reduce, carried_values(e).items[0], emit_component(l, from, address, 0));
  const MlirValue total = reduce_lanes(e, reduce, end_region(e, VALUES(so_far)).items[0], width);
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
  const MlirValue partials = emit_advance(e, launch_slot(l, slot), l->block, (int64_t)slot.components * real_bytes),
                  address = emit_advance(e, partials, component, real_bytes);
  begin_if(e, emit_compare(e, IS_EQUAL, l->run, l->block), TYPES(e->real));
  begin_else(e, VALUES(of_run));
  const MlirValue total =
      end_region(e, VALUES(emit_combine(e, reduce, emit_load(e, e->real, address, 0), of_run))).items[0];
  emit_store(e, total, address, 0);
}

static void reduce_block(launch *l, MlirOperation reduce, MlirValue component) {
  emitter *e = l->e;
  const MlirValue input = ir_operand(reduce, 0), zero = emit_integer(e, 0);
  const int real_bytes = e->machine.real_bytes;
  const block_field from = emit_block_field(l, input);
  const spot at = begin_points(l, point_count(reduce, site_of(input), l->shape), VALUES(emit_neutral(e, reduce)));
  const MlirValue own =
      emit_component(l, from, emit_advance(e, emit_point_address(l, from, at), component, from.component_stride), 0);
  const MlirValue of_thread = end_region(e, VALUES(emit_combine(e, reduce, carried_values(e).items[0], own))).items[0];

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
