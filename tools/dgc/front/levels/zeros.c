// What a loop's body would have as constants if it were unrolled, and so its structural zeros.
//
// A factor of an entry that may be such a zero goes behind a guard, which puts 1 in its place. Once the body has run,
// its turns are followed to see when each guard holds. Most never do, and fold away.
#include "levels/trial.h"

// A term that may be a constant in some turns.
struct history {
  const term *of;
  bool *is_known; // [turn]
  double *values;
};

static history *history_of(const trial *self, const term *t) { return TABLE_FIND(&self->history_of, t); }

static bool starts_known(const symbol *own) { return own->before && own->before->kind == TERM_CONSTANT; }

static bool may_symbol_be_known(const symbol *own) {
  switch (own->kind) {
  case SYMBOL_TABLE: return true;
  case SYMBOL_GUARD: return own->entry;
  case SYMBOL_INPUT: return own->rows;
  default: return starts_known(own) || own->of->value.is_truth || is_uniform(own->of->value.place);
  }
}

static bool may_be_known(const trial *self, const term *t) {
  if (t->kind == TERM_INPUT) return symbol_of(self, t) && may_symbol_be_known(symbol_of(self, t));
  if (is_opaque(t)) return false;
  const int arity = term_infos[t->kind].arity;
  int count = 0;
  for (int i = 0; i < arity; i++) count += history_of(self, t->operands[i]) != NULL;
  const bool skips_one = t->kind == TERM_SELECT || t->kind == TERM_AND || t->kind == TERM_OR;
  return count >= arity - skips_one;
}

static void open_histories(trial *self, term_list roots) {
  EACH (each, further_terms(roots, &self->is_examined)) {
    if (!may_be_known(self, *each)) continue;
    history *own = *TABLE_SLOT(&self->history_of, *each) = NEW(history, 1);
    own->of = *each;
    PUSH(self->histories, own);
  }
}

// Guards --------------------------------------------------------------------------------------------------------------

static bool may_be_known_zero(trial *self, const term *entry) {
  if (entry->kind == TERM_CONSTANT) return entry->constant == 0;
  open_histories(self, (term_list){&entry, 1});
  if (!history_of(self, entry)) return false;
  const double *values = values_by_turn(self, entry);
  for (int turn = 0; values && turn < self->turns; turn++)
    if (values[turn] == 0) return true;
  return !values;
}

static const term *choose_by_guard(trial *self, const term *guard, const term *if_set, const term *otherwise) {
  formula *in = &self->outside.work->formula;
  return term_select(in, term_binary(in, TERM_NOT_EQUAL, guard, term_constant(in, 0)), if_set, otherwise);
}

bool is_known_in_each_turn(trial *self, const term *t) {
  open_histories(self, (term_list){&t, 1});
  return history_of(self, t) && values_by_turn(self, t);
}

bool may_be_known_in_some_turn(trial *self, const term *t) {
  open_histories(self, (term_list){&t, 1});
  return history_of(self, t);
}

const term *guard_factor(trial *self, const term *entry, const term *factor) {
  if (factor->kind == TERM_CONSTANT || !may_be_known_zero(self, entry) || is_known_in_each_turn(self, factor))
    return factor;
  const term *guard = symbol_term(self, (symbol){SYMBOL_GUARD, .entry = entry, .factor = factor});
  return choose_by_guard(self, guard, term_constant(&self->outside.work->formula, 1), factor);
}

const term *as_stored(trial *self, const term *entry) {
  open_histories(self, (term_list){&entry, 1});
  if (!history_of(self, entry)) return entry;
  const term *never = symbol_term(self, (symbol){SYMBOL_GUARD});
  return choose_by_guard(self, never, never, entry);
}

// Following the turns -------------------------------------------------------------------------------------------------

typedef struct {
  bool is_known;
  double value;
} finding;

static finding if_constant(const term *t) { return (finding){t && t->kind == TERM_CONSTANT, t ? t->constant : 0}; }

static finding recall(const trial *self, const term *t, int turn) {
  const history *own = history_of(self, t);
  return own && own->values ? (finding){own->is_known[turn], own->values[turn]} : if_constant(t);
}

// `cells` has those of the variables that are written. A column holds no constants once any level of it is.
static finding follow_symbol(const trial *self, const table *cells, const symbol *own, int turn) {
  if (own->kind == SYMBOL_TABLE) return (finding){true, own->values[turn]};
  if (own->kind == SYMBOL_INPUT) return if_constant(own->rows[own->component + level_in_turn(own->at, turn)]);
  if (own->kind == SYMBOL_GUARD) {
    const finding entry = recall(self, own->entry, turn);
    return (finding){true, entry.is_known && entry.value == 0 && !recall(self, own->factor, turn).is_known};
  }
  const cell *written = TABLE_FIND(cells, own->of);
  if (!turn || !written) return if_constant(own->before);
  return has_levels(own->of->value.place) ? (finding){0} : recall(self, written->last.terms[own->component], turn - 1);
}

// As term_make folds.
static finding follow_operation(const trial *self, const term *t, int turn) {
  const term_info *info = &term_infos[t->kind];
  finding given[3] = {0};
  for (int i = 0; i < info->arity; i++) given[i] = recall(self, t->operands[i], turn);
  if (t->kind == TERM_SELECT && given[0].is_known) return given[given[0].value != 0 ? 1 : 2];
  if (t->kind == TERM_SELECT)
    return (finding){given[1].is_known && given[2].is_known && given[1].value == given[2].value, given[1].value};
  for (int i = 0; (t->kind == TERM_AND || t->kind == TERM_OR) && i < 2; i++)
    if (given[i].is_known && given[i].value == (t->kind == TERM_OR)) return given[i];
  for (int i = 0; i < info->arity; i++)
    if (!given[i].is_known) return (finding){0};
  return (finding){true, value_of_operation(t->kind, (double[]){given[0].value, given[1].value, given[2].value})};
}

void follow_turns(trial *self, term_list written) {
  open_histories(self, written);
  table cells = {0};
  EACH (each, self->cells) *TABLE_SLOT(&cells, each->of) = each;
  LIST(history *) followed = {0};
  EACH (each, self->histories) {
    if ((*each)->of->kind == TERM_CONSTANT) continue;
    if (!values_by_turn(self, (*each)->of)) spend(self->outside.work, self->turns); // or else that has counted it
    (*each)->is_known = NEW(bool, self->turns);
    (*each)->values = NEW(double, self->turns);
    PUSH(followed, *each);
  }
  for (int turn = 0; turn < self->turns; turn++)
    EACH (each, followed) {
      const symbol *own = symbol_of(self, (*each)->of);
      const finding found = own ? follow_symbol(self, &cells, own, turn) : follow_operation(self, (*each)->of, turn);
      (*each)->is_known[turn] = found.is_known;
      (*each)->values[turn] = found.value;
    }
}

const double *constants_by_turn(const trial *self, const term *t) {
  const symbol *own = symbol_of(self, t);
  if (own && own->kind == SYMBOL_GUARD && !own->entry) return NEW(double, self->turns);
  const history *past = history_of(self, t);
  for (int turn = 0; past && past->values && turn < self->turns; turn++)
    if (!past->is_known[turn]) return NULL;
  return past ? past->values : NULL;
}

bool guard_holds(const trial *self, const term *guard, int turn) { return recall(self, guard, turn).value != 0; }
