#include "to_openmp/product.h"

#include "lowering/product.h"
#include "lowering/reductions.h"

#define LOAD_PLACE(e, kind, place, member) emit_load_##kind(e, place, offsetof(dg_block_place, member))

// These slots are not indexed by the chain's own packs, so they are kept from the lists for prefetching.
static MlirValue emit_unlisted_slot(const step *s, dg_slot_info slot) {
  step unlisted = *s;
  unlisted.is_unfetched = true;
  return emit_slot(&unlisted, slot);
}

static MlirValue emit_place(step *s, MlirValue field) {
  const MlirValue places = emit_unlisted_slot(s, factor_slot(s->kernel, s->chain, field));
  return emit_advance(s->e, places, EMIT_TASK(s, block), sizeof(dg_block_place));
}

// Where the block starts in a factor's field: at a pack, or at one lane of it.
static per_pack emit_in_factor(step *s, MlirValue field, MlirValue place) {
  emitter *e = s->e;
  const int64_t pack_bytes = reals_per_item(field) * vector_bytes(&e->machine);
  const MlirValue pack = emit_advance(e, emit_unlisted_slot(s, whole_field_slot(s->kernel, field)),
                                      LOAD_PLACE(e, integer, place, pack), pack_bytes);
  return (per_pack){emit_advance(e, pack, LOAD_PLACE(e, int32, place, lane), e->machine.real_bytes), pack_bytes};
}

per_pack emit_spread(step *s, MlirValue spread) {
  emitter *e = s->e;
  const MlirValue field = ir_operand(ir_definer(spread), 0);
  const per_pack source = emit_in_factor(s, field, emit_place(s, field));
  if (varies_within_block(parent_of(s->op), field)) return source;
  const int64_t unit = vector_bytes(&e->machine);
  const MlirValue copy = emit_work_space(s, reals_per_item(field)), real = begin_fixed_loop(e, reals_per_item(field));
  emit_store(e, emit_load_splat(e, emit_advance(e, source.first, real, unit), 0), emit_advance(e, copy, real, unit), 0);
  end_void_region(e);
  return (per_pack){copy, 0};
}

MlirValue emit_padding_before(step *s, MlirValue field) {
  return emit_on_integers(s->e, "arith.subi", emit_scaled(s->e, EMIT_TASK(s, first_pack), s->e->machine.lanes),
                          LOAD_PLACE(s->e, integer, emit_place(s, field), item));
}

// Collapses -----------------------------------------------------------------------------------------------------------

// The first block of a group starts each total, and the others, on the same thread, add to it in turn.
static MlirValue with_earlier_blocks(step *s, MlirValue is_first, MlirValue earlier, MlirValue own) {
  return emit_choice(s->e, is_first, own, emit_combine(s->e, s->op, earlier, own));
}

static void collapse_lane_by_lane(step *s, per_pack input, per_pack result, MlirValue is_first) {
  emitter *e = s->e;
  const int64_t unit = vector_bytes(&e->machine);
  const MlirValue pack = begin_packs(s, NOTHING), real = begin_fixed_loop(e, reals_per_item(ir_result(s->op, 0)));
  const MlirValue total = emit_advance(e, emit_pack_entry(s, result, pack), real, unit);
  const MlirValue own = emit_load_vector(e, emit_advance(e, emit_pack_entry(s, input, pack), real, unit), 0);
  emit_store(e, with_earlier_blocks(s, is_first, emit_load_vector(e, total, 0), own), total, 0);
  end_void_region(e);
  end_void_region(e);
}

// In every lane.
static MlirValue combine_lanes(step *s, MlirValue value) {
  emitter *e = s->e;
  int64_t *picks = NEW(int64_t, e->machine.lanes);
  for (int distance = e->machine.lanes / 2; distance > 0; distance /= 2) {
    for (int lane = 0; lane < e->machine.lanes; lane++) picks[lane] = lane ^ distance;
    value = emit_combine(e, s->op, value, emit_shuffle(e, value, value, picks));
  }
  return value;
}

// Only a block's last pack can have padding.
static void collapse_across_lanes(step *s, per_pack input, per_pack result, MlirValue is_first, MlirValue lanes) {
  emitter *e = s->e;
  const int64_t unit = vector_bytes(&e->machine);
  const MlirValue last = emit_add(e, EMIT_TASK(s, packs), emit_integer(e, -1)), is_real = emit_real_lanes(s, last);
  const MlirValue real = begin_fixed_loop(e, reals_per_item(ir_result(s->op, 0)));
  input.first = emit_advance(e, input.first, real, unit);
  const MlirValue of_last =
      emit_choice(e, is_real, emit_load_vector(e, emit_pack_entry(s, input, last), 0), emit_neutral(e, s->op));
  const MlirValue pack = begin_loop(e, last, VALUES(of_last));
  const MlirValue so_far =
      emit_combine(e, s->op, carried_values(e).items[0], emit_load_vector(e, emit_pack_entry(s, input, pack), 0));
  const MlirValue own = combine_lanes(s, end_region(e, VALUES(so_far)).items[0]);
  const MlirValue total = emit_advance(e, result.first, real, unit);
  const MlirValue sum = emit_lane(e, with_earlier_blocks(s, is_first, emit_load_splat(e, total, 0), own), 0);
  emit_store(e, sum, emit_advance(e, total, begin_loop(e, lanes, NOTHING), e->machine.real_bytes), 0);
  end_void_region(e);
  end_void_region(e);
}

void emit_collapse(step *s) {
  emitter *e = s->e;
  const MlirValue result = ir_result(s->op, 0), place = emit_place(s, result);
  const MlirValue is_first = emit_compare(e, IS_EQUAL, LOAD_PLACE(e, int32, place, adds), emit_integer(e, 0));
  const per_pack input = emit_stored_value(s, ir_operand(s->op, 0)), totals = emit_in_factor(s, result, place);
  if (varies_within_block(parent_of(s->op), result))
    collapse_lane_by_lane(s, input, totals, is_first);
  else
    collapse_across_lanes(s, input, totals, is_first, LOAD_PLACE(e, int32, place, lanes));
}
