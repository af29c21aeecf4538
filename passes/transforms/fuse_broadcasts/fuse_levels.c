// A map that only one dg.recurrence reads is computed in that loop, a level at a time, and never stored. It stays apart
// if the loop reads it at several levels, which would repeat its work, or if the loop overwrites a level of its inputs
// before it would be read there. A mere copy of what a loop gives is dropped, so that the loop can work in place.
#include "transforms/fuse_broadcasts/fuse_levels.h"

#include "analysis/levels.h"
#include "analysis/naming.h"
#include "editing.h"

typedef struct {
  recurrence loop;
  MlirValue produced;
  level_path at;
  term_list components; // of `produced` there
} fusion;

static bool is_candidate(MlirValue field) {
  const MlirOperation map = ir_definer(field);
  if (kind_of(map) != OP_MAP || mlirOperationGetNumResults(map) > 1 || !level_count(map, site_of(field)) ||
      is_kept_apart(placement_of(map)) || ir_users(field).count > 1)
    return false;
  for (int i = 0; i < mlirOperationGetNumOperands(map); i++)
    if (is_view(kind_of(ir_definer(ir_operand(map, i))))) return false;
  return true;
}

static bool find_only_path(fusion *self) {
  int found = 0;
  EACH (result, self->loop.results)
    if (result->start.ptr == self->produced.ptr) return false;
  EACH (reader, self->loop.taps) {
    if (reader->field.ptr != self->produced.ptr) continue;
    if (found++ && !same_path(self->at, reader->at)) return false;
    self->at = reader->at;
  }
  return found;
}

static const term *tap_input(void *context, const term *old, const term *rebuilt) {
  fusion *self = context;
  if (old->kind != TERM_INPUT) return rebuilt;
  const bool has_levels = level_count(ir_definer(self->produced), site_of(old->field));
  return add_tap(&self->loop, (level_tap){TAP_INPUT, old->field, .component = old->component,
                                          has_levels ? self->at : (level_path){0}});
}

static const term *compute_tap(void *context, const term *old, const term *rebuilt) {
  const fusion *self = context;
  const level_tap *reader = old->kind == TERM_INPUT ? tap_of(&self->loop, old) : NULL;
  return reader && reader->field.ptr == self->produced.ptr ? self->components.items[reader->component] : rebuilt;
}

// The result could then no longer be written in place.
static const level_tap *find_overwritten(const recurrence *loop, int64_t first_tap) {
  for (const level_tap *reader = loop->taps.items + first_tap; reader < loop->taps.items + loop->taps.count; reader++)
    for (int r = 0; r < loop->results.count; r++)
      if (loop->results.items[r].start.ptr == reader->field.ptr && sees_put(loop, reader, r)) return reader;
  return NULL;
}

// The new loop, or null.
static MlirOperation try_fusing(MlirOperation op, MlirValue produced) {
  formula terms = {0};
  fusion self = {read_recurrence(&terms, op), produced};
  if (!find_only_path(&self)) return (MlirOperation){0};
  const MlirOperation map = ir_definer(produced);
  const int64_t old_taps = self.loop.taps.count;
  self.components = rewrite_terms(&terms, read_map(&terms, map, NULL).items[0], tap_input, &self);
  const level_tap *overwritten = find_overwritten(&self.loop, old_taps);
  if (overwritten) {
    kernel_note(parent_of(op),
                "%s is not fused into the loop at %s, which overwrites levels of %s before it needs them",
                describe_value(produced), describe_place(op), describe_value(overwritten->field));
    return (MlirOperation){0};
  }
  set_put_values(&self.loop, rewrite_terms(&terms, put_values(&self.loop), compute_tap, &self));
  const MlirOperation fused = rebuild_recurrence(op, &self.loop);
  ir_erase(map);
  return fused;
}

static void fuse_producers(MlirOperation op) {
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    const MlirOperation fused =
        is_candidate(ir_operand(op, i)) ? try_fusing(op, ir_operand(op, i)) : (MlirOperation){0};
    if (fused.ptr) op = fused, i = -1;
  }
}

static bool copies_loop(MlirOperation op) {
  if (kind_of(op) != OP_MAP || mlirOperationGetNumOperands(op) != 1 || mlirOperationGetNumResults(op) != 1)
    return false;
  const MlirValue original = ir_operand(op, 0), copy = ir_result(op, 0);
  const MlirOperation loop = ir_definer(original);
  if (kind_of(loop) != OP_RECURRENCE || placement_of(loop) != PLACE_FREELY || placement_of(op) != PLACE_FREELY ||
      !is_final_value(copy) || is_final_value(original) ||
      !mlirTypeEqual(mlirValueGetType(original), mlirValueGetType(copy)))
    return false;
  const term_list copied = read_map(&(formula){0}, op, NULL).items[0];
  for (int c = 0; c < copied.count; c++)
    if (copied.items[c]->kind != TERM_INPUT || copied.items[c]->component != c) return false;
  return true;
}

void fuse_maps_into_loops(MlirOperation kernel) {
  EACH_OP (op, ir_body(kernel))
    if (copies_loop(op)) replace_op(op, ir_operand(op, 0));
  EACH_OP (op, ir_body(kernel))
    if (kind_of(op) == OP_RECURRENCE) fuse_producers(op);
}
