// Checking a trial once its body has run: which levels it wrote, and for how many turns that holds.
#include "levels/trial.h"

bool changes(const cell *own, int component) {
  return own->last.terms[component] && own->last.terms[component] != own->first.terms[component];
}

bool is_changed(const cell *own) {
  for (int c = 0; c < size_of(own->last.shape); c++)
    if (changes(own, c)) return true;
  return false;
}

static term_list written_terms(const trial *self) {
  term_list written = {0};
  EACH (each, self->cells)
    for (int c = 0; c < size_of(each->last.shape); c++)
      if (changes(each, c)) PUSH(written, each->last.terms[c]);
  return written;
}

// The body ran as if two levels of a variable were never the same one.
static void stop_before_meetings(trial *self, const cell *written) {
  EACH (other, self->levels) {
    if ((*other)->made.of != written->of || same_path((*other)->made.at, written->at)) continue;
    const int turn = turn_of_meeting((*other)->made.at, written->at, self->turns);
    if (turn == 0) retry_single_turn(self);
    if (turn > 0) self->turns = turn;
  }
}

static void stop_before_gaps(trial *self, const symbol *read) {
  bool *gaps = copy_of_gaps(self, read->of, read->component);
  for (int turn = 0; gaps && turn < self->turns; turn++) {
    const bool is_gap = gaps[level_in_turn(read->at, turn)];
    if (is_gap && turn == 0 && self->turns > 1) retry_single_turn(self);
    if (is_gap && turn == 0 && self->outside.kernel->failures) give_up();
    if (is_gap && turn == 0) fail_unwritten(self->at, read->of->declared.name, read->at.first);
    if (is_gap) self->turns = turn;
    fill_gaps(self, read->of, read->component, turn, gaps);
  }
}

void settle_levels(trial *self) {
  EACH (each, self->levels) {
    cell *own = &(*each)->made;
    own->last = (*each)->own.value;
    if (!is_changed(own)) continue;
    if (!same_place(own->last.place, self->columns)) fail(self->at, "a recurrence writes only its own columns");
    stop_before_meetings(self, own);
    PUSH(self->cells, *own);
  }
  const term_list needed = terms_in_order(written_terms(self));
  spend(self->outside.work, 32 * needed.count);
  EACH (each, needed) {
    const symbol *read = symbol_of(self, *each);
    if (read && read->kind == SYMBOL_STATE && has_levels(read->of->value.place)) stop_before_gaps(self, read);
  }
  follow_turns(self, written_terms(self));
}
