// level(f, k): reading one, in a loop or outside, and the variable that stands for one while a loop's body runs.
#include <math.h>

#include "levels/trial.h"

// Which level ---------------------------------------------------------------------------------------------------------

static int constant_level(const space_info *of, operand index) {
  const int64_t level = as_integer(index, "a level");
  if (level < 0 && index.follows_loop)
    fail(index.at, "this is level %lld in some turn; one that comes from a loop's variable does not count from the end",
         (long long)level);
  if (level < -of->levels || level >= of->levels)
    fail(index.at, "level %lld is out of range for %s, which has %s", (long long)level, of->name,
         counted(of->levels, "level"));
  return (int)(level < 0 ? level + of->levels : level);
}

static bool is_level_of(const space_info *of, double level) {
  return level == floor(level) && level >= 0 && level < of->levels;
}

// A loop under the points of a mesh can also read the levels of its elements.
static void take_in_columns(trial *self, place columns, MlirLocation at) {
  if (broadcasts(self->columns, columns))
    self->columns = columns;
  else if (!broadcasts(columns, self->columns))
    fail(at, "a recurrence is over the columns of one set, mesh or space");
}

level_path path_of(trial *self, place at, operand index) {
  const space_info *of = at.space;
  take_in_columns(self, columns_place(at), index.at);
  const bool is_real = index.value.kind == OBJECT_TENSOR && !index.value.tensor.is_truth;
  const double *levels = is_real ? scalar_by_turn(self, index.value.tensor) : NULL;
  if (!levels) return (level_path){constant_level(of, index)};
  if (!is_level_of(of, levels[0])) retry_single_turn(self);
  int even = 1;
  while (even < self->turns && is_level_of(of, levels[even]) &&
         levels[even] - levels[even - 1] == levels[1] - levels[0])
    even++;
  self->turns = even;
  self->follows_turn = true;
  return (level_path){(int)levels[0], even > 1 ? (int)(levels[1] - levels[0]) : 0};
}

// In a trial ----------------------------------------------------------------------------------------------------------

static int64_t writes_to(const trial *self, const variable *of) { return unboxed(TABLE_FIND(&self->writes, of)) + 1; }

static const term *column_symbol(trial *self, symbol wanted) {
  if (!writes_to(self, wanted.of)) wanted.before = wanted.of->value.terms[wanted.component];
  return symbol_term(self, wanted);
}

variable *variable_at_level(trial *self, variable *of, level_path at, MlirLocation where) {
  enum { MOST_LEVELS_IN_A_TURN = 1024 }; // more is an inner loop over levels, which is the one to keep
  const intptr_t key[] = {(intptr_t)of, at.first, at.step};
  level_cell *own = table_find(&self->known_levels, key, sizeof key);
  if (own) return &own->own;
  if (self->levels.count == MOST_LEVELS_IN_A_TURN) fail(where, "a turn of this loop touches too many levels");
  workspace *work = self->outside.work;
  const tensor first = new_tensor(work, of->value.shape, columns_place(of->value.place));
  for (int c = 0; c < size_of(first.shape); c++)
    first.terms[c] = column_symbol(self, (symbol){SYMBOL_STATE, c, at, .of = of});
  *table_slot(&self->known_levels, key, sizeof key) = own = NEW(level_cell, 1);
  *own = (level_cell){{{of->declared.name, where}, copy_tensor(work, first), .trial = self, .level_of = of},
                      {of, at, first}};
  PUSH(self->levels, own);
  return &own->own;
}

bool is_outer_column(const evaluator *e, const variable *of) {
  return e->trial && of->trial != e->trial && has_levels(of->value.place) && !of->value.is_truth;
}

tensor column_of(const evaluator *e, variable *of) {
  const tensor column = new_tensor(e->work, of->value.shape, of->value.place);
  for (int c = 0; c < size_of(column.shape); c++)
    column.terms[c] = column_symbol(e->trial, (symbol){SYMBOL_COLUMN, c, .writes = writes_to(e->trial, of), .of = of});
  return column;
}

void save_variable(trial *self, variable *of) {
  if (TABLE_FIND(&self->is_saved, of)) return;
  *TABLE_SLOT(&self->is_saved, of) = of;
  PUSH(self->saved, version_of(self->outside.work, of));
}

void note_write(const evaluator *e, variable *of) {
  trial *self = e->trial;
  if (of->level_of) {
    const int64_t writes = writes_to(self, of->level_of);
    *TABLE_SLOT(&self->writes, of->level_of) = boxed(writes);
  }
  if (of->trial == self) return;
  if (has_points(of->value.place) && (has_levels(of->value.place) || !has_geometry(of->value.place)))
    fail(here(e->work), "a recurrence cannot assign to the whole of a field");
  save_variable(self, of);
}

// Reading -------------------------------------------------------------------------------------------------------------

typedef struct {
  const evaluator *e;
  place of;
  level_path at;
  MlirLocation where;
} slicing;

static bool is_on_levels(const slicing *self, const term *t) {
  return t->kind == TERM_INPUT && t->field.ptr && level_count(self->of.space->declaration, site_of(t->field));
}

static const term *slice_in_trial(void *context, const term *old, const term *rebuilt) {
  const slicing *self = context;
  trial *run = self->e->trial;
  if (is_on_levels(self, old))
    return symbol_term(run, (symbol){SYMBOL_INPUT, old->component, self->at, .field = old->field});
  if (!symbol_of(run, old) || symbol_of(run, old)->kind != SYMBOL_COLUMN) return rebuilt;
  const symbol column = *symbol_of(run, old);
  if (column.writes != writes_to(run, column.of)) fail(self->where, "a recurrence keeps no copy of a whole column");
  return variable_at_level(run, column.of, self->at, self->where)->value.terms[column.component];
}

// A loop of one turn copies the level out. An assignment to another level reads it where it is instead.
static MlirValue extract(const slicing *self, MlirValue field) {
  kernel_state *kernel = self->e->kernel;
  const intptr_t key[] = {(intptr_t)field.ptr, self->at.first};
  const MlirValue known = {table_find(&kernel->extracted_levels, key, sizeof key)};
  if (known.ptr) return known;
  field = emit_stored(&kernel->out, field);
  recurrence loop = {&self->e->work->formula, 1};
  PUSH(loop.results, (recurrence_result){field_type(
                         (site){columns_of(space_of(self->of.space->declaration, field))->name, site_of(field).faces},
                         components_of(field))});
  for (int c = 0; c < components_of(field); c++)
    PUSH(loop.puts,
         (level_put){0, c, .value = add_tap(&loop, (level_tap){TAP_INPUT, field, .component = c, self->at})});
  work_at(self->e, self->where);
  spend(self->e->work, 64 * loop.puts.count);
  const builder at = next_op(&kernel->out);
  const MlirValue level = ir_result(build_recurrence(&at, &loop), 0);
  *table_slot(&kernel->extracted_levels, key, sizeof key) = (void *)level.ptr;
  *TABLE_SLOT(&kernel->extractions, level) = loop.taps.items;
  return level;
}

const level_tap *find_extraction(const kernel_state *kernel, const term *entry) {
  const level_tap *taps = TABLE_FIND(&kernel->extractions, entry->field);
  return taps ? &taps[entry->component] : NULL;
}

static const term *slice_outside(void *context, const term *old, const term *rebuilt) {
  const slicing *self = context;
  if (!is_on_levels(self, old)) return rebuilt;
  const bool *gaps = TABLE_FIND(&self->e->kernel->gaps, old);
  if (gaps && gaps[self->at.first] && self->e->kernel->failures) give_up();
  if (gaps && gaps[self->at.first]) fail_unwritten(self->where, name_of(old->field), self->at.first);
  return term_input(&self->e->work->formula, extract(self, old->field), old->component);
}

object read_level(const evaluator *e, operand field, operand index, MlirLocation at) {
  tensor value = as_tensor(field, "level");
  if (!has_levels(value.place)) fail_needing(field, "level", "a field on levels(...)");
  slicing self = {e, value.place, .where = at};
  self.at = e->trial ? path_of(e->trial, self.of, index) : (level_path){constant_level(self.of.space, index)};
  if (!e->trial) e->kernel->unrolled_levels += index.follows_loop;
  spend(work_at(e, at), 16 * terms_in_order(terms_of(value)).count);
  value.terms =
      rewrite_terms(&e->work->formula, terms_of(value), e->trial ? slice_in_trial : slice_outside, &self).items;
  value.place = columns_place(self.of);
  return tensor_object(value);
}
