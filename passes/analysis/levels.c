#include "analysis/levels.h"

#include "target.h"

enum { FARTHEST_CARRY = 4, MOST_RUNS = 4, FARTHEST_LOOK_AHEAD = 8 };

static bool writes_under(const level_put *writer, const level_tap *reader, int result) {
  return writer->result == result && writer->component == reader->component;
}

static bool comes_upon(const level_put *writer, const level_tap *reader, int turns) {
  const level_path written = writer->at;
  for (int turn = 1; turn < turns; turn++) {
    const int gap = level_in_turn(reader->at, turn) - written.first;
    if (written.step ? gap % written.step == 0 && gap / written.step >= 0 && gap / written.step < turn : gap == 0)
      return true;
  }
  return false;
}

bool sees_put(const recurrence *loop, const level_tap *reader, int result) {
  EACH (writer, loop->puts)
    if (writes_under(writer, reader, result) && comes_upon(writer, reader, loop->turns)) return true;
  return false;
}

bool can_overwrite(MlirValue result, MlirValue old) {
  if (kind_of(ir_definer(result)) != OP_RECURRENCE) return false;
  const recurrence loop = read_recurrence(&(formula){0}, ir_definer(result));
  old = inside_chain(old);
  for (int r = 0; r < loop.results.count; r++) {
    const MlirValue start = loop.results.items[r].start;
    if ((start.ptr && mlirValueEqual(inside_chain(start), old)) != (r == ir_position(result))) return false;
  }
  EACH (reader, loop.taps)
    if (reader->field.ptr && mlirValueEqual(inside_chain(reader->field), old) &&
        sees_put(&loop, reader, ir_position(result)))
      return false;
  return true;
}

bool goes_level_by_level(MlirOperation op) { return !target_of(op).gpu && most_points(op, columns_in(op)) > 1; }

// Carrying ------------------------------------------------------------------------------------------------------------

static tap_source source_at(const recurrence *loop, const level_tap *reader, int distance) {
  const level_path ahead = {level_in_turn(reader->at, distance), reader->at.step};
  EACH (writer, loop->puts)
    if (reader->kind == TAP_RESULT && writes_under(writer, reader, reader->result) && same_path(writer->at, ahead))
      return (tap_source){distance, writer};
  EACH (other, loop->taps)
    if (other != reader && other->kind == reader->kind && other->field.ptr == reader->field.ptr &&
        other->result == reader->result && other->component == reader->component && same_path(other->at, ahead))
      return (tap_source){distance, .read = other};
  return (tap_source){0};
}

tap_source carrier_of(const recurrence *loop, const level_tap *reader) {
  tap_source found = {0};
  if (reader->kind == TAP_TABLE) return found;
  EACH (writer, loop->puts) // one at another pace could come between
    if (reader->kind == TAP_RESULT && writes_under(writer, reader, reader->result) &&
        writer->at.step != reader->at.step)
      return found;
  for (int distance = 1; !found.distance && distance <= FARTHEST_CARRY && distance < loop->turns; distance++)
    found = source_at(loop, reader, distance);
  return found;
}

static bool is_in_registers(const recurrence *loop, const level_tap *reader) {
  return reader->is_carried && carrier_of(loop, reader).distance;
}

bool reads_back(const recurrence *loop, const level_tap *reader) {
  return reader->kind == TAP_RESULT && !is_in_registers(loop, reader) && sees_put(loop, reader, reader->result);
}

bool is_only_carried(MlirValue result) {
  if (kind_of(ir_definer(result)) != OP_RECURRENCE || ir_is_used(result)) return false;
  const recurrence loop = read_recurrence(&(formula){0}, ir_definer(result));
  EACH (reader, loop.taps)
    if (reader->result == ir_position(result) && reads_back(&loop, reader)) return false;
  return true;
}

// Levels that are needed ----------------------------------------------------------------------------------------------

static int levels_of(MlirValue result) { return DG_MAX(level_count(ir_definer(result), site_of(result)), 1); }

// [level][component]: the first turn that writes it, or INT32_MAX.
static int *turns_of_writing(const recurrence *loop, MlirValue result) {
  const int components = components_of(result), count = levels_of(result) * components;
  int *turns = NEW(int, count);
  for (int k = 0; k < count; k++) turns[k] = INT32_MAX;
  EACH (writer, loop->puts)
    for (int turn = 0; writer->result == ir_position(result) && turn < loop->turns; turn++) {
      int *first = &turns[level_in_turn(writer->at, turn) * components + writer->component];
      *first = DG_MIN(*first, turn);
    }
  return turns;
}

static void mark_first_reads(const recurrence *loop, MlirValue result, bool only_read_back, bool *levels) {
  const int *written = turns_of_writing(loop, result);
  EACH (reader, loop->taps) {
    if (reader->kind != TAP_RESULT || reader->result != ir_position(result)) continue;
    if (only_read_back && !reads_back(loop, reader)) continue;
    for (int turn = 0, components = components_of(result); turn < loop->turns; turn++) {
      const int level = level_in_turn(reader->at, turn);
      levels[level] |= written[level * components + reader->component] >= turn;
    }
  }
}

static void keep_runs_few(bool *levels, int count) {
  int runs = 0, first = count, last = 0;
  for (int level = 0; level < count; level++) {
    if (!levels[level]) continue;
    runs += level == 0 || !levels[level - 1];
    first = DG_MIN(first, level), last = level;
  }
  for (int level = first; runs > MOST_RUNS && level < last; level++) levels[level] = true;
}

static bool *inherited(MlirValue result, int look_ahead);

static void mark_needs_of(MlirOperation op, MlirValue value, int look_ahead, bool *levels) {
  const recurrence loop = read_recurrence(&(formula){0}, op);
  EACH (reader, loop.taps)
    for (int turn = 0; reader->field.ptr && turn < loop.turns; turn++)
      if (mlirValueEqual(inside_chain(reader->field), value)) levels[level_in_turn(reader->at, turn)] = true;
  for (int r = 0; r < loop.results.count; r++) {
    const MlirValue start = loop.results.items[r].start;
    if (!start.ptr || !mlirValueEqual(inside_chain(start), value)) continue;
    const bool *passed_on = inherited(ir_result(op, r), look_ahead);
    for (int level = 0; level < levels_of(value); level++) levels[level] |= passed_on[level];
    mark_first_reads(&loop, ir_result(op, r), false, levels);
  }
}

// Only later loops are looked into, and only so far. Anything else needs every level.
static bool *needed_later(MlirValue result, int look_ahead) {
  const reading_list readings = readings_of(result);
  bool *levels = NEW(bool, levels_of(result)), needs_all = !look_ahead || is_final_value(result);
  EACH (each, readings) needs_all |= kind_of(each->step) != OP_RECURRENCE;
  for (int level = 0; level < levels_of(result); level++) levels[level] = needs_all;
  EACH (each, readings)
    if (!needs_all) mark_needs_of(each->step, result, look_ahead - 1, levels);
  return levels;
}

static bool *inherited(MlirValue result, int look_ahead) {
  const recurrence loop = read_recurrence(&(formula){0}, ir_definer(result));
  const int *written = turns_of_writing(&loop, result), components = components_of(result);
  bool *levels = needed_later(result, look_ahead);
  for (int level = 0; level < levels_of(result); level++) {
    bool is_whole = true;
    for (int c = 0; c < components; c++) is_whole &= written[level * components + c] != INT32_MAX;
    levels[level] &= !is_whole;
  }
  mark_first_reads(&loop, result, true, levels);
  keep_runs_few(levels, levels_of(result));
  return levels;
}

const bool *levels_to_inherit(MlirValue result) { return inherited(result, FARTHEST_LOOK_AHEAD); }
