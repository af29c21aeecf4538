#include "to_openmp/product.h"

#include "lowering/product.h"
#include "to_openmp/folding.h"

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

// One thread runs the blocks of a group in turn. It adds up a batch of them plainly, and then adds that to a tally.
// Both wait in its scratch, and only the group's last block writes the result. An extremum is all one batch.
enum { BATCH, TOTAL, CARRY, KEPT_ARRAYS };

typedef struct {
  step *s;
  MlirValue place, kept; // the second is [array][pack][real], with one pack unless the result varies within a block
  int64_t array_bytes;
  MlirValue lanes; // that hold the item, where the result does not vary
  MlirValue starts_batch, ends_batch, is_first_batch, is_last;
  bool is_alone; // in the code being emitted, the block is its whole group
} collapser;

static int64_t bytes_of_kept_array(const step *s, MlirOperation collapse) {
  const MlirValue result = ir_result(collapse, 0);
  const int packs = varies_within_block(parent_of(collapse), result) ? s->packs_per_block : 1;
  return packs * reals_per_item(result) * vector_bytes(&s->e->machine);
}

int64_t bytes_kept_before(const step *s, MlirOperation end) {
  int64_t bytes = 0;
  EACH_OP (op, ir_body(s->kernel->chains.items[s->chain])) {
    if (op.ptr == end.ptr) break;
    if (is_collapse(op)) bytes += KEPT_ARRAYS * bytes_of_kept_array(s, op);
  }
  return bytes;
}

static collapser open_collapser(step *s) {
  emitter *e = s->e;
  const int64_t length = reduce_kind_of(s->op) == REDUCE_SUM ? LONGEST_PLAIN_SUM : INT64_C(1) << 62;
  collapser self = {s, emit_place(s, ir_result(s->op, 0)),
                    emit_offset(e, s->scratch, s->scratch_kept + bytes_kept_before(s, s->op)),
                    bytes_of_kept_array(s, s->op)};
  const MlirValue turn = LOAD_PLACE(e, integer, self.place, turn), zero = emit_integer(e, 0);
  const MlirValue in_batch = emit_on_integers(e, "arith.remui", turn, emit_integer(e, length));
  self.is_last = emit_compare(e, IS_NOT_EQUAL, LOAD_PLACE(e, int32, self.place, is_last), zero);
  self.lanes = LOAD_PLACE(e, int32, self.place, lanes);
  self.starts_batch = emit_compare(e, IS_EQUAL, in_batch, zero);
  self.ends_batch =
      emit_on_integers(e, "arith.ori", self.is_last, emit_compare(e, IS_EQUAL, in_batch, emit_integer(e, length - 1)));
  self.is_first_batch = emit_compare(e, IS_LESS, turn, emit_integer(e, length));
  return self;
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

static bool is_across_lanes(const step *s) { return !varies_within_block(parent_of(s->op), ir_result(s->op, 0)); }

static MlirValue of_items(step *s, MlirValue of_lanes) {
  return is_across_lanes(s) ? combine_lanes(s, of_lanes) : of_lanes;
}

static void store_total(const collapser *self, MlirValue total, MlirValue result) {
  emitter *e = self->s->e;
  if (!is_across_lanes(self->s)) {
    emit_store(e, total, result, 0);
    return;
  }
  const MlirValue sum = emit_lane(e, total, 0);
  emit_store(e, sum, emit_advance(e, result, begin_loop(e, self->lanes, NOTHING), e->machine.real_bytes), 0);
  end_void_region(e);
}

static void end_batch(const collapser *self, MlirValue batch, MlirValue kept, MlirValue result) {
  step *s = self->s;
  emitter *e = s->e;
  tally waiting = {emit_offset(e, kept, TOTAL * self->array_bytes)};
  if (reduce_kind_of(s->op) == REDUCE_SUM) waiting.carry = emit_offset(e, kept, CARRY * self->array_bytes);
  const tally so_far = emit_kept_tally_with(e, s->op, waiting, self->is_first_batch, of_items(s, batch));
  begin_if(e, self->is_last, NO_TYPES);
  store_total(self, so_far.total, result);
  begin_else(e, NOTHING);
  emit_keep_tally(e, waiting, so_far);
  end_void_region(e);
}

// `kept` is the address in the first array, and `result` that in the result, of what the block's `own` vector adds to.
static void add_block(const collapser *self, MlirValue own, MlirValue kept, MlirValue result) {
  step *s = self->s;
  emitter *e = s->e;
  if (self->is_alone) {
    store_total(self, of_items(s, own), result);
    return;
  }
  const MlirValue earlier = emit_choice(e, self->starts_batch, emit_neutral(e, s->op), emit_load_vector(e, kept, 0));
  const MlirValue batch = emit_combine(e, s->op, earlier, own);
  begin_if(e, self->ends_batch, NO_TYPES);
  end_batch(self, batch, kept, result);
  begin_else(e, NOTHING);
  emit_store(e, batch, kept, 0);
  end_void_region(e);
}

static void collapse_lane_by_lane(const collapser *self, per_pack input, per_pack result) {
  step *s = self->s;
  emitter *e = s->e;
  const int64_t unit = vector_bytes(&e->machine);
  const per_pack kept = {self->kept, result.pack_bytes};
  const MlirValue pack = begin_packs(s, NOTHING), real = begin_fixed_loop(e, reals_per_item(ir_result(s->op, 0)));
  const MlirValue own = emit_load_vector(e, emit_advance(e, emit_pack_entry(s, input, pack), real, unit), 0);
  add_block(self, own, emit_advance(e, emit_pack_entry(s, kept, pack), real, unit),
            emit_advance(e, emit_pack_entry(s, result, pack), real, unit));
  end_void_region(e);
  end_void_region(e);
}

// Only a block's last pack can have padding.
static void collapse_across_lanes(const collapser *self, per_pack input, per_pack result) {
  step *s = self->s;
  emitter *e = s->e;
  const int64_t unit = vector_bytes(&e->machine);
  const MlirValue last = emit_add(e, EMIT_TASK(s, packs), emit_integer(e, -1)), is_real = emit_real_lanes(s, last);
  const MlirValue real = begin_fixed_loop(e, reals_per_item(ir_result(s->op, 0)));
  input.first = emit_advance(e, input.first, real, unit);
  const MlirValue of_last =
      emit_choice(e, is_real, emit_load_vector(e, emit_pack_entry(s, input, last), 0), emit_neutral(e, s->op));
  const folding pack = begin_folding(s, last, s->packs_per_block - 1, of_last);
  const MlirValue own = end_folding(s, pack, emit_load_vector(e, emit_pack_entry(s, input, pack.index), 0));
  add_block(self, own, emit_advance(e, self->kept, real, unit), emit_advance(e, result.first, real, unit));
  end_void_region(e);
}

static void collapse_block(collapser self, bool is_alone) {
  step *s = self.s;
  self.is_alone = is_alone;
  const per_pack input = emit_stored_value(s, ir_operand(s->op, 0)),
                 totals = emit_in_factor(s, ir_result(s->op, 0), self.place);
  (is_across_lanes(s) ? collapse_across_lanes : collapse_lane_by_lane)(&self, input, totals);
}

void emit_collapse(step *s) {
  emitter *e = s->e;
  const collapser self = open_collapser(s);
  const MlirValue is_first = emit_on_integers(e, "arith.andi", self.is_first_batch, self.starts_batch);
  begin_if(e, emit_on_integers(e, "arith.andi", is_first, self.is_last), NO_TYPES);
  collapse_block(self, true);
  begin_else(e, NOTHING);
  collapse_block(self, false);
  end_void_region(e);
}
