// How a block's threads share out points, and when they must wait for each other.
#include "to_gpu/launch.h"

MlirValue emit_divide(launch *l, MlirValue a, int divisor) {
  return emit_on_integers(l->e, "arith.divui", a, emit_integer(l->e, divisor));
}
MlirValue emit_modulo(launch *l, MlirValue a, int divisor) {
  return emit_on_integers(l->e, "arith.remui", a, emit_integer(l->e, divisor));
}

// A thread often stays on one line of points from trip to trip, and hoisting the loads of that line would spill.
void keep_loop_as_written(emitter *e) {
  ir_set(mlirBlockGetParentOperation(e->at.block), "loop_annotation",
         ir_attribute("#llvm.loop_annotation<unroll = <disable = true>, licm = <disable = true>>"));
}

spot begin_points_in_order(launch *l, int points, value_list carried) {
  emitter *e = l->e;
  const MlirValue end = emit_scaled(e, l->items, points);
  const MlirValue index = begin_strided_loop(e, l->thread, end, emit_integer(e, l->threads), carried);
  keep_loop_as_written(e);
  if (l->elements == 1) return (spot){emit_integer(e, 0), index};
  return (spot){emit_divide(l, index, points), emit_modulo(l, index, points)};
}

// On columns, a thread keeps to one.
spot begin_points(launch *l, int points, value_list carried) {
  if (!l->is_on_columns) return begin_points_in_order(l, points, carried);
  emitter *e = l->e;
  const MlirValue element = emit_modulo(l, l->thread, l->elements), first = emit_divide(l, l->thread, l->elements);
  const MlirValue end =
      emit_choice(e, emit_compare(e, IS_LESS, element, l->items), emit_integer(e, points), emit_integer(e, 0));
  const MlirValue point = begin_strided_loop(e, first, end, emit_integer(e, l->threads / l->elements), carried);
  limit_unrolling(e, 1);
  return (spot){element, point};
}

void emit_barrier(launch *l) {
  ir_build(&l->e->at, (op_spec){"gpu.barrier"});
  l->since_barrier.count = 0;
  l->has_waited = true;
}

access access_to(MlirValue value, bool writes, bool is_own_point) {
  const storage place = storage_of(value);
  return (access){place.kind, place.index, place.index + (place.kind == STORAGE_SCRATCH ? reals_per_item(value) : 1),
                  writes, is_own_point ? mlirValueGetType(value) : VOID};
}

static bool could_race(const access *a, const access *b) {
  if (a->kind != b->kind || a->kind == STORAGE_REGISTER || !(a->writes || b->writes) || a->end <= b->start ||
      b->end <= a->start)
    return false;
  return !a->own_points.ptr || a->own_points.ptr != b->own_points.ptr || a->start != b->start;
}

void order_accesses(launch *l, access_list accesses) {
  bool must_wait = false;
  EACH (earlier, l->since_barrier)
    EACH (later, accesses) must_wait |= could_race(earlier, later);
  if (must_wait) emit_barrier(l);
  EACH (each, accesses) PUSH(l->since_barrier, *each);
}
