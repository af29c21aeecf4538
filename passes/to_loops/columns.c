// What goes along columns: dg.recurrence, and a dg.reduce over the levels.
#include "analysis/cost.h"
#include "analysis/levels.h"
#include "lowering/reductions.h"
#include "stacks.h"
#include "to_loops/writer.h"

typedef struct {
  writer *w;
  emitter *e;
  MlirOperation op;
  recurrence loop;
  MlirValue turn;
  int points;          // that have a column, in an item
  MlirValue point;     // of those; null if there is one
  MlirValue *values;   // [tap]: in this turn, once it is known
  tap_source *sources; // [tap]: of those in registers
  table scaled_turns;  // step -> that times the turn
} column_loop;

static bool is_stored(MlirValue result) { return storage_of(result).kind != STORAGE_REGISTER; }

static real_ref ref_on_level(const column_loop *self, MlirValue field, subscript level, subscript component) {
  const bool has_points = self->point.ptr && shares_points(self->op, site_of(field), columns_in(self->op));
  return (real_ref){field_for(self->w, field),
                    has_points ? plus_scaled(self->e, (subscript){self->point}, level, self->points) : level,
                    component};
}

// In the current turn, unless the path stands still. For a uniform value, the level is added to the component.
static real_ref level_of(column_loop *self, MlirValue field, level_path at, int component) {
  void **scaled = TABLE_SLOT(&self->scaled_turns, at.step);
  if (at.step && !*scaled) *scaled = (void *)emit_scaled(self->e, self->turn, at.step).ptr;
  if (!site_of(field).space) return (real_ref){field, .component = {{*scaled}, at.first + component}};
  return ref_on_level(self, field, (subscript){{*scaled}, at.first}, (subscript){.offset = component});
}

// A null field is zeros.
static MlirValue load_level(column_loop *self, MlirValue field, level_path at, int component) {
  return field.ptr ? build_load(&self->e->at, level_of(self, field, at, component)) : emit_constant(self->e, 0);
}

static MlirValue field_before_loop(const column_loop *self, const level_tap *reader) {
  return reader->kind == TAP_INPUT ? reader->field : self->loop.results.items[reader->result].start;
}

static MlirValue value_of_tap(column_loop *self, const level_tap *reader) {
  emitter *e = self->e;
  MlirValue *value = &self->values[reader - self->loop.taps.items];
  if (value->ptr) return *value;
  if (reader->kind == TAP_TABLE)
    return *value =
               build_entry(&e->at, build_real_table(&e->at, reader->table, self->loop.turns, false), self->turn, 0);
  const MlirValue field =
      reads_back(&self->loop, reader) ? ir_result(self->op, reader->result) : field_before_loop(self, reader);
  return *value = load_level(self, field, reader->at, reader->component);
}

static MlirValue load_term(term_emitter *terms, const term *input) {
  column_loop *self = terms->context;
  return value_of_tap(self, tap_of(&self->loop, input));
}

static void store_level(column_loop *self, const level_put *put, MlirValue value) {
  const MlirValue result = ir_result(self->op, put->result);
  if (is_stored(result)) build_store(&self->e->at, value, level_of(self, result, put->at, put->component), false);
}

// Before the loop -----------------------------------------------------------------------------------------------------

static void inherit_run(column_loop *self, MlirValue result, int first, int count) {
  emitter *e = self->e;
  const MlirValue start = start_of(result);
  const subscript level = {begin_fixed_loop(e, count), first}, component = {begin_fixed_loop(e, components_of(result))};
  const MlirValue value =
      start.ptr ? build_load(&e->at, ref_on_level(self, start, level, component)) : emit_constant(e, 0);
  build_store(&e->at, value, ref_on_level(self, result, level, component), false);
  end_void_region(e);
  end_void_region(e);
}

static void inherit(column_loop *self, MlirValue result) {
  const storage own = storage_of(result), other = start_of(result).ptr ? storage_of(start_of(result)) : (storage){0};
  if (own.kind == other.kind && own.index == other.index) return;
  const bool *levels = levels_to_inherit(result);
  const int count = DG_MAX(level_count(self->op, site_of(result)), 1);
  for (int first = 0, end = 0; first < count; first = end + 1) {
    for (end = first; end < count && levels[end];) end++;
    if (end > first) inherit_run(self, result, first, end - first);
  }
}

// What is the same in every turn is computed once.
static void hoist_invariants(column_loop *self, term_emitter *terms) {
  table varies = {0};
  EACH (each, terms_in_order(put_values(&self->loop))) {
    const term *t = *each;
    const level_tap *reader = t->kind == TERM_INPUT ? tap_of(&self->loop, t) : NULL;
    bool does_vary = reader && (reader->kind == TAP_TABLE || reader->at.step ||
                                (reader->kind == TAP_RESULT && sees_put(&self->loop, reader, reader->result)));
    for (int i = 0; i < term_infos[t->kind].arity; i++) does_vary |= TABLE_FIND(&varies, t->operands[i]) != NULL;
    if (does_vary)
      *TABLE_SLOT(&varies, t) = &varies;
    else
      emit_terms_of(terms, t);
  }
}

// A put that stays at one level is stored only after the loop, unless something must load it meanwhile.
static bool is_deferred(const column_loop *self, const level_put *put) {
  if (goes_level_by_level(self->op)) return false;
  EACH (reader, self->loop.taps)
    if (reader->component == put->component && reader->result == put->result && reads_back(&self->loop, reader))
      return false;
  EACH (other, self->loop.puts)
    if (other->result == put->result && other->component == put->component && other->at.step) return false;
  return self->loop.turns > 1;
}

// For each tap in registers, its values in the coming turns; then the last value of each deferred put.
static value_list first_registers(column_loop *self) {
  value_list registers = {0};
  for (int i = 0; i < self->loop.taps.count; i++) {
    const level_tap *reader = &self->loop.taps.items[i];
    if (reader->is_carried) self->sources[i] = carrier_of(&self->loop, reader);
    for (int turn = 0; turn < self->sources[i].distance; turn++)
      PUSH(registers, load_level(self, field_before_loop(self, reader), (level_path){level_in_turn(reader->at, turn)},
                                 reader->component));
  }
  EACH (put, self->loop.puts)
    if (is_deferred(self, put)) PUSH(registers, emit_constant(self->e, 0));
  return registers;
}

// A turn --------------------------------------------------------------------------------------------------------------

// The result may be in the place of its start, so taps on either must not wait until after the store.
static void rescue_overwritten(column_loop *self, const level_put *put) {
  const MlirValue start = self->loop.results.items[put->result].start;
  EACH (reader, self->loop.taps) {
    const bool is_same_field =
        reader->kind == TAP_RESULT
            ? reader->result == put->result
            : start.ptr && reader->field.ptr && mlirValueEqual(inside_chain(reader->field), inside_chain(start));
    if (is_same_field && reader->component == put->component &&
        turn_of_meeting(reader->at, put->at, self->loop.turns) >= 0)
      value_of_tap(self, reader);
  }
}

// Gives the registers for the next turn.
static value_list emit_turn(column_loop *self, term_emitter *terms, value_list registers) {
  for (int i = 0, next = 0; i < self->loop.taps.count; next += self->sources[i++].distance)
    if (self->sources[i].distance) self->values[i] = registers.items[next];
  value_list deferred = {0}, later = {0};
  EACH (put, self->loop.puts) {
    const MlirValue value = emit_terms_of(terms, put->value);
    if (is_deferred(self, put)) {
      PUSH(deferred, value);
      continue;
    }
    rescue_overwritten(self, put);
    store_level(self, put, value);
  }
  for (int i = 0; i < self->loop.taps.count; i++) {
    const tap_source source = self->sources[i];
    for (int k = 1; k < source.distance; k++) PUSH(later, registers.items[later.count + 1]);
    if (source.distance)
      PUSH(later, source.written ? emit_terms_of(terms, source.written->value) : value_of_tap(self, source.read));
  }
  EACH (value, deferred) PUSH(later, *value);
  return later;
}

// A turn waits for the one before it, so however short it is, a processor has time to prefetch. A thread unrolls a
// short body a little, so that the loads of several levels are in flight at once.
static void hide_waiting(const column_loop *self) {
  enum { LEAST_WORK = 5, SHORT_BODY_OPS = 48 };
  emit_pace(self->e, (double)DG_MAX(cost_of_terms(put_values(&self->loop)).flops, LEAST_WORK));
  if (is_on_device(self->e)) limit_unrolling(self->e, ir_ops(ir_body(self->op)).count <= SHORT_BODY_OPS ? 4 : 1);
}

static void begin_columns(column_loop *self) {
  const MlirValue point = begin_forall(self->e, (forall_range){self->points});
  if (self->points > 1) self->point = point;
}

static void write_level_by_level(column_loop *self) {
  self->turn = begin_fixed_loop(self->e, self->loop.turns);
  begin_columns(self);
  emit_turn(self, &(term_emitter){self->e, load_term, self}, NOTHING);
  end_forall(self->e);
  end_void_region(self->e);
}

static void write_column(column_loop *self) {
  emitter *e = self->e;
  term_emitter terms = {e, load_term, self};
  if (self->loop.turns > 1) hoist_invariants(self, &terms);
  const value_list first = first_registers(self);
  self->turn = begin_loop(e, emit_integer(e, self->loop.turns), first);
  hide_waiting(self);
  const value_list last = end_region(e, emit_turn(self, &terms, carried_values(e)));
  for (int64_t p = self->loop.puts.count - 1, r = last.count; p >= 0; p--)
    if (is_deferred(self, &self->loop.puts.items[p])) store_level(self, &self->loop.puts.items[p], last.items[--r]);
}

void write_recurrence(writer *w, MlirOperation op) {
  column_loop self = {w, w->e, op, read_recurrence(NEW(formula, 1), op),
                      .points = point_count(op, columns_in(op), w->shape)};
  self.values = NEW(MlirValue, self.loop.taps.count);
  self.sources = NEW(tap_source, self.loop.taps.count);
  begin_columns(&self);
  EACH (result, ir_results(op))
    if (is_stored(*result)) inherit(&self, *result);
  if (!goes_level_by_level(op)) write_column(&self);
  end_forall(w->e);
  if (goes_level_by_level(op)) write_level_by_level(&self);
}

void write_column_reduction(writer *w, MlirOperation reduce) {
  emitter *e = w->e;
  const MlirValue input = ir_operand(reduce, 0), result = ir_result(reduce, 0);
  const int points = point_count(reduce, site_of(result), w->shape), levels = height_of(input);
  const subscript point = {begin_forall(e, (forall_range){points})};
  const subscript component = {begin_fixed_loop(e, components_of(result))};
  const folding level = begin_folding(e, reduce, emit_integer(e, 0), emit_integer(e, levels), 1, levels);
  const real_ref each = {field_for(w, input), plus_scaled(e, point, (subscript){level.index}, points), component};
  const MlirValue total = end_folding(e, level, build_load(&e->at, each));
  build_store(&e->at, total, (real_ref){field_for(w, result), point, component}, false);
  end_void_region(e);
  end_forall(e);
}
