// Reading and writing variables. Both arms of a run-time `if` run on whole fields, each from the values before the
// `if`, and selects then merge what they wrote.
#include "evaluate/rehearsal.h"

variable *declare_variable(const evaluator *e, binding *name, tensor initial) {
  name->variable = COPY((variable){.declared = name->declared,
                                   .value = copy_tensor(e->work, initial),
                                   .arm = e->arm,
                                   .trial = e->trial,
                                   .rehearsal = e->rehearsal});
  name->is_sound = true;
  return name->variable;
}

static const char *entry_spelling(const variable *of, int offset) {
  shape index = of->value.shape;
  for (int axis = index.rank - 1; axis >= 0; axis--) {
    index.extents[axis] = offset % of->value.shape.extents[axis];
    offset /= of->value.shape.extents[axis];
  }
  return format("%s%s", of->declared.name, shape_spelling(index));
}

const char *first_unwritten(variable_part part) {
  const tensor whole = part.of->value;
  for (int i = 0; i < size_of(part.entries.shape); i++) {
    if (whole.terms[part.entries.offsets[i]]) continue;
    for (int j = 0; j < size_of(whole.shape); j++)
      if (whole.terms[j]) return entry_spelling(part.of, part.entries.offsets[i]);
    return part.of->declared.name;
  }
  return NULL;
}

int first_unwritten_level(const evaluator *e, variable_part part) {
  for (int i = 0; has_levels(part.of->value.place) && i < size_of(part.entries.shape); i++) {
    const int level = first_gap(e->kernel, part.of->value.terms[part.entries.offsets[i]]);
    if (level >= 0) return level;
  }
  return -1;
}

tensor read_part(const evaluator *e, variable_part part) {
  if (part.free.count) {
    const tensor whole = read_part(e, whole_of(e, part.of, part.at));
    return look_up_entries(e->work, whole, part.entries, part.free);
  }
  e->work->loop_reads += part.of->follows_loop;
  if (is_outer_column(e, part.of)) return gather(e->work, column_of(e, part.of), part.entries);
  const char *unwritten = first_unwritten(part);
  const int level = part.at.ptr == e->partly_read.ptr ? -1 : first_unwritten_level(e, part);
  if ((unwritten || level >= 0) && kernel_of(e)->failures) give_up();
  if (level >= 0) fail_unwritten(part.at, part.of->declared.name, level);
  if (unwritten)
    fail(part.at, "'%s' is read before it is written; declare '%s' as 'inout' to start from the caller's values",
         unwritten, part.of->declared.name);
  return gather(e->work, part.of->value, part.entries);
}

static void keep_version(const evaluator *e, variable *of) {
  if (e->trial) note_write(e, of);
  if (e->rehearsal) save_for_rehearsal(e, of);
  if (!e->arm || of->arm == e->arm || TABLE_FIND(&e->arm->has_written, of)) return;
  *TABLE_SLOT(&e->arm->has_written, of) = of;
  PUSH(e->arm->before, version_of(e->work, of));
}

static void check_place(variable *of, place given, MlirLocation at) {
  if (of->is_generic) of->value.place = common_place(of->value.place, given, at);
  const place home = of->value.place;
  if (broadcasts(given, home)) return;
  const char *is = is_uniform(home) ? "a real" : format("on %s", place_spelling(home));
  fail(at, "'%s' is %s, but is given a value on %s%s", of->declared.name, is, place_spelling(given),
       way_between(given, home));
}

static tensor fit_shape(workspace *work, variable_part part, tensor value, MlirLocation at) {
  const shape wanted = part.entries.shape;
  if (!value.shape.rank && size_of(wanted) == 1) return filled_tensor(work, wanted, value);
  value = fill_if_number(work, wanted, value);
  if (same_shape(value.shape, wanted)) return value;
  fail(at, "%s'%s' is %s, but is given %s", part.is_whole ? "" : "this part of ", part.of->declared.name,
       describe_tensor((tensor){.shape = wanted}), describe_tensor(value));
}

static void store(const evaluator *e, variable *of, const int *offsets, tensor value) {
  value.place = of->value.place;
  const bool is_field = of->is_parameter || (can_hold_field(value.place) && !of->value.is_truth);
  if (is_field && e->kernel && !e->rehearsal && size_of(value.shape)) {
    const name_standing standing = of->is_parameter ? NAME_IN_KERNEL : standing_of_local(e, of->declared.name);
    value = emit_assignment(&e->kernel->out, value, of->declared.name, standing);
  }
  for (int i = 0; i < size_of(value.shape); i++)
    of->value.terms[offsets[i]] = is_field && e->trial ? as_stored(e->trial, value.terms[i]) : value.terms[i];
}

void assign_entries(const evaluator *e, variable *of, const int *offsets, tensor value) {
  keep_version(e, of);
  check_place(of, value.place, here(e->work));
  store(e, of, offsets, value);
}

void write_part(const evaluator *e, variable_part part, operand value) {
  workspace *work = work_at(e, part.at);
  const char *name = part.of->declared.name;
  require_fixed(part.free);
  const tensor given = as_tensor(value, name);
  (part.of->value.is_truth ? require_truths : require_reals)(given, name, value.at);
  const tensor fitted = fit_shape(work, part, given, value.at);
  keep_version(e, part.of);
  part.of->follows_loop = value.follows_loop || (part.of->follows_loop && !part.is_whole);
  check_place(part.of, given.place, value.at);
  store(e, part.of, part.entries.offsets, fitted);
}

void rewind_arm(arm *finished) {
  EACH (kept, finished->before) {
    const version written = {kept->of, kept->of->value, kept->of->follows_loop};
    restore_version(*kept);
    *kept = written;
    *TABLE_SLOT(&finished->has_written, kept->of) = kept;
  }
}

static version version_after(const evaluator *e, const arm *finished, variable *of) {
  const version *written = TABLE_FIND(&finished->has_written, of);
  return written ? *written : version_of(e->work, of);
}

// An entry that only one arm has written stays unwritten.
static void merge_variable(const evaluator *e, variable *of, tensor condition, const arm *then_arm,
                           const arm *other_arm) {
  const version if_true = version_after(e, then_arm, of), if_false = version_after(e, other_arm, of);
  const tensor then = if_true.value, otherwise = if_false.value;
  keep_version(e, of);
  of->follows_loop = if_true.follows_loop && if_false.follows_loop; // it can be a level only if the arms agree
  const place home = of->value.place;
  if (!of->is_generic && !broadcasts(condition.place, home))
    fail(here(e->work), "this condition varies over %s, so it cannot choose the value of '%s', which is %s%s",
         place_spelling(condition.place), of->declared.name, is_uniform(home) ? "a " : "on ", place_spelling(home));
  check_place(of, condition.place, here(e->work));
  check_place(of, then.place, here(e->work));
  check_place(of, otherwise.place, here(e->work));
  term_list merged = {0};
  int_list offsets = {0};
  for (int i = 0; i < size_of(of->value.shape); i++) {
    const term *a = then.terms[i], *b = otherwise.terms[i];
    if (!a || !b || a == b) {
      of->value.terms[i] = a == b ? a : NULL;
      of->is_written_in_one_arm |= a != b;
      continue;
    }
    PUSH(merged, term_select(&e->work->formula, condition.terms[0], a, b));
    PUSH(offsets, i);
  }
  if (merged.count) store(e, of, offsets.items, (tensor){.shape = vector_shape(merged.count), .terms = merged.items});
  EACH (i, offsets) merge_gaps(e, of, of->value.terms[*i], then.terms[*i], otherwise.terms[*i]);
}

void merge_arms(const evaluator *e, tensor condition, const arm *then, const arm *otherwise) {
  EACH (written, then->before) merge_variable(e, written->of, condition, then, otherwise);
  EACH (written, otherwise->before)
    if (!TABLE_FIND(&then->has_written, written->of)) merge_variable(e, written->of, condition, then, otherwise);
}
