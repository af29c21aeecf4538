// Trying a `for` as a recurrence.
#include "evaluate/evaluator.h"
#include "levels/trial.h"

// After so many trials a loop is evidently in short stretches, and each trial looks only a little further than the
// last.
enum { TRIALS_AT_FULL_LENGTH = 8, SHORTEST_WORTH_A_NOTE = 8 };

// A variable that the body writes, and where its value is by the end of a turn. Running the body is what finds these,
// so it is run again whenever the list has changed.
typedef struct {
  variable *of;
  place at;
} carried;

typedef struct {
  const evaluator *outside;
  const for_progress *progress;
  LIST(carried) carried;
  trial run;
} search;

static void stand_in_for(trial *run, carried own) {
  workspace *work = run->outside.work;
  save_variable(run, own.of);
  tensor *value = &own.of->value;
  value->place = own.at;
  const tensor first = new_tensor(work, value->shape, own.at);
  for (int i = 0; i < size_of(value->shape); i++) {
    if (!value->terms[i]) continue;
    value->terms[i] = first.terms[i] =
        symbol_term(run, (symbol){SYMBOL_STATE, i, .of = own.of, .before = value->terms[i]});
    if (value->is_truth)
      value->terms[i] = term_binary(&work->formula, TERM_NOT_EQUAL, first.terms[i], term_constant(&work->formula, 0));
  }
  PUSH(run->cells, (cell){own.of, .first = first});
}

static object loop_variable(trial *run, const for_progress *progress) {
  workspace *work = run->outside.work;
  spend(work, run->turns);
  double *values = NEW(double, run->turns);
  for (int turn = 0; turn < run->turns; turn++)
    values[turn] = progress->sequence.tensor.terms[progress->next + turn]->constant;
  return tensor_object(scalar_tensor(work, symbol_term(run, (symbol){SYMBOL_TABLE, .values = values}), UNIFORM));
}

static void run_body(void *context) {
  search *self = context;
  trial *run = &self->run;
  const statement *node = self->progress->node;
  evaluator inside = begin_trial(run, self->outside, node->at, run->turns);
  frame own_frame = {inside.frame ? inside.frame->guard : (tensor){0}};
  if (inside.frame) inside.frame = &own_frame;
  EACH (each, self->carried) stand_in_for(run, *each);
  inside.scope = new_scope(scope_of_turn(&inside, node->declared, loop_variable(run, self->progress)));
  run_turn(&inside, node->body);
  if (own_frame.returns.count) fail(own_frame.returns.items[0].value.at, "a recurrence cannot return");
  EACH (each, run->cells) {
    each->last = as_numbers(inside.work, each->of->value);
    each->follows_loop = each->of->follows_loop;
    if (!can_hold_field(run->columns) || (!is_uniform(each->last.place) && !same_place(each->last.place, run->columns)))
      fail(each->of->declared.at, "a recurrence carries only values of its own columns");
  }
  settle_levels(run);
}

// Puts back what the body wrote, and says whether that shows anything new to be carried.
static bool restore_variables(search *self) {
  bool has_changed = false;
  for (int i = 0; i < self->run.saved.count; i++) { // the carried ones are first
    const version *saved = &self->run.saved.items[i];
    if (i == self->carried.count) PUSH(self->carried, (carried){0});
    carried *known = &self->carried.items[i];
    has_changed |= !known->of || !same_place(known->at, saved->of->value.place);
    *known = (carried){saved->of, saved->of->value.place};
    restore_version(*saved);
  }
  return has_changed;
}

// Leaves in `run.turns` how many turns the answer holds for.
static bool try_turns(search *self, int turns, MlirLocation *obstacle) {
  for (;;) {
    self->run.turns = turns;
    const bool has_run = attempt_quietly(run_body, self, obstacle);
    const bool must_carry_more = restore_variables(self), must_shorten = self->run.needs_single_turn && turns > 1;
    if (must_shorten) turns = 1;
    if (!must_carry_more && !must_shorten) return has_run && self->run.follows_turn;
  }
}

static bool could_be_recurrence(const evaluator *e, object sequence) {
  bool has_any_levels = false;
  EACH (each, *e->spaces) has_any_levels |= (*each)->levels > 0;
  return has_any_levels && e->kernel && !e->rehearsal && sequence.kind == OBJECT_TENSOR &&
         sequence.tensor.shape.rank == 1 && !sequence.tensor.is_truth && is_known(sequence.tensor);
}

static void note_unrolling(const evaluator *e, const for_progress *progress) {
  if (!progress->obstacle.ptr || progress->to_unroll < SHORTEST_WORTH_A_NOTE ||
      e->kernel->unrolled_levels == progress->unrolled_levels)
    return;
  kernel_note(mlirBlockGetParentOperation(e->kernel->out.body),
              "the loop at line %d is unrolled, since line %d does more than work on one level at a time",
              mlirLocationFileLineColRangeGetStartLine(progress->node->at),
              mlirLocationFileLineColRangeGetStartLine(progress->obstacle));
}

void run_recurrences(const evaluator *e, for_progress *progress) {
  if (!progress->next && !could_be_recurrence(e, progress->sequence)) progress->to_unroll = progress->count;
  note_unrolling(e, progress);
  while (!progress->to_unroll && progress->next < progress->count) {
    const int left = progress->count - progress->next;
    search self = {e, progress};
    const bool is_loop =
        try_turns(&self, progress->trials++ < TRIALS_AT_FULL_LENGTH ? left : DG_MIN(left, progress->longest),
                  &progress->obstacle);
    progress->unrolled_levels = e->kernel->unrolled_levels;
    progress->longest = 4 * self.run.turns + 16;
    if (is_loop) emit_trial(&self.run);
    *(is_loop ? &progress->next : &progress->to_unroll) += self.run.turns;
  }
}

evaluator begin_single_turn(const evaluator *e, MlirLocation at) {
  if (e->rehearsal) fail(at, "a loop that stays one can assign to a level only inside a loop over levels");
  return begin_trial(NEW(trial, 1), e, at, 1);
}

void end_single_turn(const evaluator *inside) {
  settle_levels(inside->trial);
  emit_trial(inside->trial);
}
