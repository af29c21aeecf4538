// From the cells that a trial has written to a dg.recurrence.
#include "evaluate/evaluator.h"
#include "levels/trial.h"

typedef struct {
  trial *run;
  recurrence loop;
  LIST(const cell *) results; // the first cell of each
  table result_of;            // variable
} building;

static int result_of(const building *self, const variable *of) {
  return (int)unboxed(TABLE_FIND(&self->result_of, of));
}

// What a variable holds before the loop, as numbers, with zero for what is unwritten.
static tensor value_before(const trial *run, const variable *of) {
  tensor value = as_numbers(run->outside.work, of->value);
  if (!has_levels(value.place)) value.place = run->columns;
  for (int c = 0; c < size_of(value.shape); c++)
    if (!value.terms[c]) value.terms[c] = term_constant(&run->outside.work->formula, 0);
  return value;
}

static void add_result(building *self, const cell *first) {
  const tensor before = value_before(self->run, first->of);
  bool is_zero = true;
  for (int c = 0; c < size_of(before.shape); c++) is_zero &= is_constant(before.terms[c], 0);
  *TABLE_SLOT(&self->result_of, first->of) = boxed(self->results.count);
  PUSH(self->results, first);
  check_field_shape(before.shape, self->run->at);
  PUSH(self->loop.results,
       (recurrence_result){field_type(site_at(before.place), size_of(before.shape)),
                           is_zero ? (MlirValue){0} : emit_field(&self->run->outside.kernel->out, before)});
}

// Anything but a stored field of the loop's own columns is first copied into one.
static const term *tap_field(building *self, const term *input, level_path at) {
  const evaluator *e = &self->run->outside;
  const level_tap *extracted = self->loop.turns == 1 ? find_extraction(e->kernel, input) : NULL;
  if (extracted) return add_tap(&self->loop, *extracted);
  const site home = site_of(input->field);
  const bool is_on_levels = level_count(mlirBlockGetParentOperation(e->kernel->out.body), home);
  level_tap reader = {TAP_INPUT, is_on_levels ? emit_stored(&e->kernel->out, input->field) : input->field,
                      .component = input->component, is_on_levels || !home.space ? at : (level_path){0}};
  if (home.space && !is_on_levels &&
      (!same_site(home, site_at(self->run->columns)) || is_view(kind_of(ir_definer(input->field)))))
    reader = (level_tap){TAP_INPUT, emit_field(&e->kernel->out, scalar_tensor(e->work, input, self->run->columns))};
  return add_tap(&self->loop, reader);
}

static const term *tap_state(building *self, const symbol *read) {
  const int result = result_of(self, read->of);
  if (result >= 0) return add_tap(&self->loop, (level_tap){TAP_RESULT, .result = result, read->component, read->at});
  const tensor before = value_before(self->run, read->of);
  const term *entry = before.terms[read->component];
  if (entry->kind == TERM_CONSTANT) return entry;
  if (entry->kind == TERM_INPUT && site_of(entry->field).space) return tap_field(self, entry, read->at);
  const MlirValue field = emit_field(&self->run->outside.kernel->out, before);
  return tap_field(self, term_input(self->loop.terms, field, read->component), read->at);
}

static const term *tap_table(building *self, const double *values) {
  for (int turn = 1; turn < self->loop.turns; turn++)
    if (values[turn] != values[0]) return add_tap(&self->loop, (level_tap){TAP_TABLE, .table = values});
  return term_constant(self->loop.terms, values[0]);
}

static const term *with_taps(void *context, const term *old, const term *rebuilt) {
  building *self = context;
  if (old->kind == TERM_CONSTANT) return old;
  const double *values = constants_by_turn(self->run, old);
  if (values && !old->is_truth) return tap_table(self, values);
  if (old->kind != TERM_INPUT) return rebuilt;
  const symbol *read = symbol_of(self->run, old);
  if (!read) return tap_field(self, old, (level_path){0});
  if (read->kind == SYMBOL_STATE) return tap_state(self, read);
  return tap_field(self, term_input(self->loop.terms, read->field, read->component), read->at);
}

static MlirOperation build_loop(building *self) {
  trial *run = self->run;
  EACH (each, run->cells) {
    if (is_changed(each) && result_of(self, each->of) < 0) add_result(self, each);
    for (int c = 0; c < size_of(each->last.shape); c++)
      if (changes(each, c))
        PUSH(self->loop.puts, (level_put){result_of(self, each->of), c, each->at, each->last.terms[c]});
  }
  if (!self->loop.puts.count) return (MlirOperation){0};
  set_put_values(&self->loop, rewrite_terms(self->loop.terms, put_values(&self->loop), with_taps, self));
  work_at(&run->outside, run->at);
  const builder at = next_op(&run->outside.kernel->out);
  return build_recurrence(&at, &self->loop);
}

// The variables afterwards --------------------------------------------------------------------------------------------

// A real that the loop changes is the same in every column, and stays a real: its turns are worked out here.
typedef struct {
  trial *run;
  table current; // variable -> its entries, as numbers
  int turn;
} counting;

static const term *in_this_turn(void *context, const term *old, const term *rebuilt) {
  const counting *self = context;
  const symbol *read = symbol_of(self->run, old);
  spend(self->run->outside.work, 4);
  if (!read) return rebuilt;
  formula *in = &self->run->outside.work->formula;
  if (read->kind == SYMBOL_TABLE) return term_constant(in, read->values[self->turn]);
  if (read->kind == SYMBOL_GUARD) return term_constant(in, guard_holds(self->run, old, self->turn));
  if (read->kind == SYMBOL_INPUT) {
    const int offset = read->component + level_in_turn(read->at, self->turn);
    return read->rows[offset]->kind == TERM_CONSTANT ? read->rows[offset] : term_input(in, read->field, offset);
  }
  return ((const term **)TABLE_FIND(&self->current, read->of))[read->component];
}

static table count_reals(trial *run) {
  counting self = {run};
  term_list values = {0};
  LIST(const term **) homes = {0};
  EACH (each, run->cells) {
    if (!is_uniform(each->last.place)) continue;
    const term **entries = value_before(run, each->of).terms;
    *TABLE_SLOT(&self.current, each->of) = (void *)entries;
    for (int c = 0; c < size_of(each->last.shape); c++) {
      if (!changes(each, c)) continue;
      PUSH(values, each->last.terms[c]);
      PUSH(homes, &entries[c]);
    }
  }
  for (; values.count && self.turn < run->turns; self.turn++) {
    const term_list next = rewrite_terms(&run->outside.work->formula, values, in_this_turn, &self);
    for (int i = 0; i < homes.count; i++) *homes.items[i] = next.items[i];
  }
  return self.current;
}

static bool keeps_constant(const cell *own, int component) {
  return !has_levels(own->of->value.place) && !changes(own, component) &&
         own->of->value.terms[component]->kind == TERM_CONSTANT;
}

static void update_variable(const trial *run, const cell *own, tensor after) {
  formula *in = &run->outside.work->formula;
  term_list entries = {0};
  int_list offsets = {0};
  for (int c = 0; c < size_of(after.shape); c++) {
    if (!own->last.terms[c] || keeps_constant(own, c)) continue;
    PUSH(entries, own->of->value.is_truth ? term_binary(in, TERM_NOT_EQUAL, after.terms[c], term_constant(in, 0))
                                          : after.terms[c]);
    PUSH(offsets, c);
  }
  assign_entries(&run->outside, own->of, offsets.items,
                 (tensor){vector_shape((int)entries.count), after.place, own->of->value.is_truth, entries.items});
  if (!has_levels(after.place)) own->of->follows_loop = own->follows_loop;
}

void emit_trial(trial *self) {
  workspace *work = work_at(&self->outside, self->at);
  building built = {self, {&work->formula, self->turns}};
  const MlirOperation op = build_loop(&built);
  const table reals = count_reals(self);
  for (int r = 0; r < built.results.count; r++) {
    const cell *own = built.results.items[r];
    set_name(ir_result(op, r), own->of->declared.name);
    const place home = has_levels(own->of->value.place) ? own->of->value.place : own->last.place;
    tensor after = field_tensor(work, ir_result(op, r), own->last.shape, home);
    if (is_uniform(home)) after.terms = (const term **)TABLE_FIND(&reals, own->of);
    if (has_levels(home)) pass_on_gaps(self, own->of, after);
    update_variable(self, own, after);
  }
}
