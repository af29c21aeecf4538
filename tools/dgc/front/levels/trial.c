// The symbols of a trial, and what depends on the turn alone.
#include "levels/trial.h"

#include <math.h>

// A condition that changes more often than this is left for run time.
enum { MOST_CHANGES = 4 };

evaluator begin_trial(trial *self, const evaluator *outside, MlirLocation at, int turns) {
  *self = (trial){*outside, at, turns};
  evaluator inside = *outside;
  inside.trial = self;
  inside.kernel = NULL; // so that nothing is emitted
  inside.arm = NULL;
  return inside;
}

kernel_state *kernel_of(const evaluator *e) { return e->trial ? e->trial->outside.kernel : e->kernel; }

void retry_single_turn(trial *self) {
  self->needs_single_turn = true;
  fail(self->at, "the first turn of this loop differs from the others");
}

const term *symbol_term(trial *self, symbol wanted) {
  const intptr_t key[] = {wanted.kind,   wanted.component,    wanted.at.first,        wanted.at.step,
                          wanted.writes, (intptr_t)wanted.of, (intptr_t)wanted.factor};
  void **known = table_slot(&self->known_symbols, key, sizeof key);
  if (!*known) {
    spend(self->outside.work, 32);
    *known = boxed(self->symbols.count);
    PUSH(self->symbols, wanted);
  }
  return term_variable(&self->outside.work->formula, (int)unboxed(*known));
}

const symbol *symbol_of(const trial *self, const term *t) {
  return t->kind == TERM_INPUT && !t->field.ptr ? &self->symbols.items[t->component] : NULL;
}

tensor as_numbers(workspace *work, tensor value) {
  const tensor numbers = new_tensor(work, value.shape, value.place);
  formula *in = &work->formula;
  for (int i = 0; i < size_of(value.shape); i++) {
    const term *entry = value.terms[i];
    numbers.terms[i] =
        entry && entry->is_truth ? term_select(in, entry, term_constant(in, 1), term_constant(in, 0)) : entry;
  }
  return numbers;
}

static bool has_symbols(tensor value) {
  EACH (each, terms_in_order(terms_of(value)))
    if ((*each)->kind == TERM_INPUT && !(*each)->field.ptr) return true;
  return false;
}

bool has_stand_ins(const workspace *work, tensor value) {
  EACH (each, terms_in_order(terms_of(value)))
    if (is_stand_in(work, *each)) return true;
  return false;
}

bool has_unknowns(const workspace *work, tensor value) { return has_symbols(value) || has_stand_ins(work, value); }

bool are_outside_loop(const operand *arguments, int count) {
  for (const operand *each = arguments; each < arguments + count; each++) {
    if (each->at.ptr && each->value.kind == OBJECT_FUNCTION) return false; // it may see the loop's values
    if (!each->at.ptr || each->value.kind != OBJECT_TENSOR || is_known(each->value.tensor)) continue;
    if (!has_points(each->value.tensor.place) || has_symbols(each->value.tensor)) return false;
  }
  return true;
}

// Constants for each turn ---------------------------------------------------------------------------------------------

static double value_in_turn(const term *t, const double *const *operands, int turn) {
  double given[3] = {0};
  for (int i = 0; i < DG_COUNT(given) && operands[i]; i++) given[i] = operands[i][turn];
  return t->kind == TERM_CONSTANT ? t->constant : value_of_operation(t->kind, given);
}

// The table maps what depends on anything else to itself.
static const void *work_out(trial *self, const term *t) {
  const symbol *own = symbol_of(self, t);
  if (t->kind == TERM_INPUT) return own && own->kind == SYMBOL_TABLE ? (const void *)own->values : t;
  if (is_opaque(t)) return t;
  const double *operands[3] = {0};
  for (int i = 0; i < term_infos[t->kind].arity; i++) {
    const void *known = TABLE_FIND(&self->values_by_turn, t->operands[i]);
    if (known == t->operands[i]) return t;
    operands[i] = known;
  }
  spend(self->outside.work, self->turns);
  double *values = NEW(double, self->turns);
  for (int turn = 0; turn < self->turns; turn++) values[turn] = value_in_turn(t, operands, turn);
  return values;
}

const double *values_by_turn(trial *self, const term *root) {
  const term_list order = further_terms((term_list){&root, 1}, &self->values_by_turn);
  EACH (each, order) {
    const void *found = work_out(self, *each);
    *TABLE_SLOT(&self->values_by_turn, *each) = (void *)found;
  }
  const void *known = TABLE_FIND(&self->values_by_turn, root);
  return known == root ? NULL : known;
}

const double *scalar_by_turn(trial *self, tensor value) {
  const bool may_follow = !value.shape.rank && is_uniform(value.place) && !is_known(value);
  return may_follow ? values_by_turn(self, value.terms[0]) : NULL;
}

tensor settle_condition(const evaluator *e, tensor condition) {
  trial *self = e->trial;
  const double *holds = scalar_by_turn(self, condition);
  int changes = 0, first_change = self->turns;
  for (int turn = self->turns - 1; holds && turn > 0; turn--)
    if (holds[turn] != holds[turn - 1]) changes++, first_change = turn;
  if (!holds || changes > MOST_CHANGES) return condition;
  self->turns = first_change;
  return scalar_tensor(e->work, term_truth(&e->work->formula, holds[0] != 0), UNIFORM);
}

// Rows that follow the turn -------------------------------------------------------------------------------------------

static int row_in_turn(tensor rows, const double *picks, int turn) {
  const int count = rows.shape.extents[0];
  const bool is_valid = picks[turn] == floor(picks[turn]) && picks[turn] >= -count && picks[turn] < count;
  return is_valid ? ((int)picks[turn] + count) % count : -1;
}

// A tensor's entry that is the same in every turn stays a constant, so that a zero is still structural.
static void tabulate_rows(trial *self, tensor rows, const double *picks, tensor row) {
  const tensor first = row_of(rows, row_in_turn(rows, picks, 0));
  for (int i = 0; i < size_of(row.shape); i++) {
    spend(self->outside.work, self->turns);
    double *values = NEW(double, self->turns);
    bool varies = false;
    for (int turn = 0; turn < self->turns; turn++) {
      const term *entry = row_of(rows, row_in_turn(rows, picks, turn)).terms[i];
      values[turn] = entry->constant;
      varies |= entry != first.terms[i];
    }
    row.terms[i] =
        varies || !row.shape.rank ? symbol_term(self, (symbol){SYMBOL_TABLE, .values = values}) : first.terms[i];
  }
}

// The components of a uniform field serve as its levels.
static void tap_rows(trial *self, tensor rows, const double *picks, tensor row) {
  const int first = row_in_turn(rows, picks, 0), step = self->turns > 1 ? row_in_turn(rows, picks, 1) - first : 0;
  for (int turn = 2; turn < self->turns; turn++)
    if (row_in_turn(rows, picks, turn) != first + turn * step) self->turns = turn;
  const MlirValue field = emit_field(&self->outside.kernel->out, rows);
  for (int i = 0, size = size_of(row.shape); i < size; i++)
    row.terms[i] =
        symbol_term(self, (symbol){SYMBOL_INPUT, i, {first * size, step * size}, .field = field, .rows = rows.terms});
}

bool pick_row_by_turn(const evaluator *e, tensor *rows, operand index) {
  trial *self = e->trial;
  if (index.value.kind != OBJECT_TENSOR || index.value.tensor.is_truth || !rows->shape.rank || rows->is_truth)
    return false;
  const double *picks = scalar_by_turn(self, index.value.tensor);
  if (!picks || (!is_known(*rows) && has_unknowns(e->work, *rows))) return false;
  if (row_in_turn(*rows, picks, 0) < 0) retry_single_turn(self);
  for (int turn = 1; turn < self->turns; turn++)
    if (row_in_turn(*rows, picks, turn) < 0) self->turns = turn;
  const tensor row = new_tensor(e->work, axes_of(rows->shape, 1, rows->shape.rank), UNIFORM);
  (is_known(*rows) ? tabulate_rows : tap_rows)(self, *rows, picks, row);
  *rows = row;
  return true;
}
