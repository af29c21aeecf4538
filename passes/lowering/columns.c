#include "lowering/columns.h"

#include "analysis/levels.h"
#include "analysis/parameters.h"

typedef struct {
  emitter *e;
  MlirOperation op;
  recurrence loop;
  column_finder *finder;
  table columns; // field -> column
  MlirValue turn;
  MlirValue *values;   // [tap]: in this turn, once it is known
  tap_source *sources; // [tap]: of those in registers
} column_loop;

static bool is_stored(MlirValue result) { return storage_of(result).kind != STORAGE_REGISTER; }

static column column_of(column_loop *self, MlirValue field) {
  column *known = TABLE_FIND(&self->columns, field);
  if (!known) {
    *(known = NEW(column, 1)) = self->finder->find(self->finder, field);
    *TABLE_SLOT(&self->columns, field) = known;
  }
  return *known;
}

// `turn` may be null for a path that stands still.
static MlirValue emit_level_address(emitter *e, column of, level_path at, MlirValue turn, int component) {
  return emit_offset(e, emit_advance(e, of.first, turn, at.step * of.level_stride),
                     at.first * of.level_stride + component * of.component_stride);
}

static MlirValue load_uniform(column_loop *self, MlirValue field, level_path at, MlirValue turn, int component) {
  if (!at.step) return self->finder->load_uniform(self->finder, field, component + at.first);
  const column reals = {self->finder->find_uniforms(self->finder), sizeof(double), sizeof(double)};
  const MlirValue address = emit_level_address(self->e, reals, at, turn, uniform_index(field) + component);
  return emit_from_double(self->e, emit_load(self->e, ir_type("f64"), address, 0));
}

// A null field is zeros.
static MlirValue load_level(column_loop *self, MlirValue field, level_path at, MlirValue turn, int component) {
  if (!field.ptr) return emit_constant(self->e, 0);
  if (!site_of(field).space) return load_uniform(self, field, at, turn, component);
  const column of = column_of(self, field);
  return (of.is_constant ? emit_load_constant : emit_load)(self->e, self->e->vector,
                                                           emit_level_address(self->e, of, at, turn, component), 0);
}

static MlirValue field_before_loop(const column_loop *self, const level_tap *reader) {
  return reader->kind == TAP_INPUT ? reader->field : self->loop.results.items[reader->result].start;
}

static MlirValue value_of_tap(column_loop *self, const level_tap *reader) {
  emitter *e = self->e;
  MlirValue *value = &self->values[reader - self->loop.taps.items];
  if (value->ptr) return *value;
  if (reader->kind == TAP_TABLE) {
    const MlirValue table = emit_real_table(e, reader->table, self->loop.turns);
    return *value = emit_splat(
               e, emit_load_constant(e, e->real, emit_advance(e, table, self->turn, e->machine.real_bytes), 0));
  }
  const MlirValue field =
      reads_back(&self->loop, reader) ? ir_result(self->op, reader->result) : field_before_loop(self, reader);
  return *value = load_level(self, field, reader->at, self->turn, reader->component);
}

static MlirValue load_term(term_emitter *terms, const term *input) {
  column_loop *self = terms->context;
  return value_of_tap(self, tap_of(&self->loop, input));
}

static void store_level(column_loop *self, const level_put *writer, MlirValue value) {
  if (!is_stored(ir_result(self->op, writer->result))) return;
  const column of = column_of(self, ir_result(self->op, writer->result));
  emit_store(self->e, value, emit_level_address(self->e, of, writer->at, self->turn, writer->component), 0);
}

// Before the loop -----------------------------------------------------------------------------------------------------

static void inherit_run(column_loop *self, MlirValue result, int first, int count) {
  emitter *e = self->e;
  const MlirValue start = start_of(result), level = begin_fixed_loop(e, count);
  const MlirValue component = begin_fixed_loop(e, components_of(result));
  MlirValue addresses[2] = {0};
  for (int i = 0; i < (start.ptr ? 2 : 1); i++) {
    const column of = column_of(self, i ? start : result);
    addresses[i] =
        emit_advance(e, emit_level_address(e, of, (level_path){first, 1}, level, 0), component, of.component_stride);
  }
  emit_store(e, start.ptr ? emit_load_vector(e, addresses[1], 0) : emit_constant(e, 0), addresses[0], 0);
  end_void_region(e);
  end_void_region(e);
}

static void inherit(column_loop *self, MlirValue result) {
  const storage own = storage_of(result), other = start_of(result).ptr ? storage_of(start_of(result)) : (storage){0};
  if (own.kind == other.kind && own.index == other.index) return;
  const bool *levels = levels_to_inherit(result);
  const int count = most_points(self->op, site_of(result));
  for (int first = 0, end = 0; first < count; first = end + 1) {
    for (end = first; end < count && levels[end];) end++;
    if (end > first) inherit_run(self, result, first, end - first);
  }
}

// What is the same in every turn is computed once.
static void hoist_invariants(column_loop *self, term_emitter *terms) {
  const term_list order = terms_in_order(put_values(&self->loop));
  table varies = {0};
  EACH (each, order) {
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
static bool is_deferred(const column_loop *self, const level_put *writer) {
  EACH (reader, self->loop.taps)
    if (reader->component == writer->component && reader->result == writer->result && reads_back(&self->loop, reader))
      return false;
  EACH (other, self->loop.puts)
    if (other->result == writer->result && other->component == writer->component && other->at.step) return false;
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
                                 (MlirValue){0}, reader->component));
  }
  EACH (writer, self->loop.puts)
    if (is_deferred(self, writer)) PUSH(registers, emit_constant(self->e, 0));
  return registers;
}

// A turn --------------------------------------------------------------------------------------------------------------

// The result may be in the place of its start, so taps on either must not wait until after the store.
static void rescue_overwritten(column_loop *self, const level_put *writer) {
  const MlirValue start = self->loop.results.items[writer->result].start;
  EACH (reader, self->loop.taps) {
    const bool is_same_field =
        reader->kind == TAP_RESULT
            ? reader->result == writer->result
            : start.ptr && reader->field.ptr && mlirValueEqual(inside_chain(reader->field), inside_chain(start));
    if (is_same_field && reader->component == writer->component &&
        turn_of_meeting(reader->at, writer->at, self->loop.turns) >= 0)
      value_of_tap(self, reader);
  }
}

// Gives the registers for the next turn.
static value_list emit_turn(column_loop *self, term_emitter *terms, value_list registers) {
  for (int i = 0, next = 0; i < self->loop.taps.count; next += self->sources[i++].distance)
    if (self->sources[i].distance) self->values[i] = registers.items[next];
  value_list deferred = {0}, later = {0};
  EACH (writer, self->loop.puts) {
    const MlirValue value = emit_terms_of(terms, writer->value);
    if (is_deferred(self, writer)) {
      PUSH(deferred, value);
      continue;
    }
    rescue_overwritten(self, writer);
    store_level(self, writer, value);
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

void emit_column_loop(emitter *e, MlirOperation op, column_finder *finder) {
  column_loop self = {e, op, read_recurrence(NEW(formula, 1), op), finder};
  self.values = NEW(MlirValue, self.loop.taps.count);
  self.sources = NEW(tap_source, self.loop.taps.count);
  const value_list inputs = ir_operands(op), results = ir_results(op);
  EACH (input, inputs)
    if (site_of(*input).space) column_of(&self, *input);
  EACH (result, results) {
    if (!is_stored(*result)) continue;
    column_of(&self, *result);
    inherit(&self, *result);
  }

  term_emitter terms = {e, load_term, &self};
  if (self.loop.turns > 1) hoist_invariants(&self, &terms);
  const value_list first = first_registers(&self);
  self.turn = begin_loop(e, emit_integer(e, self.loop.turns), first);
  finder->begin_turn(finder);
  const value_list last = end_region(e, emit_turn(&self, &terms, carried_values(e)));
  for (int64_t p = self.loop.puts.count - 1, r = last.count; p >= 0; p--)
    if (is_deferred(&self, &self.loop.puts.items[p])) store_level(&self, &self.loop.puts.items[p], last.items[--r]);
}
