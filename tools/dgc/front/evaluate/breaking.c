#include "evaluate/breaking.h"

#include <string.h>

#include "builtins/arithmetic.h"
#include "emit/closing.h"
#include "evaluate/gate.h"
#include "evaluate/rehearsal.h"
#include "levels/trial.h"

// The turns -----------------------------------------------------------------------------------------------------------

static bool is_range_call(const evaluator *e, const expression *node) {
  if (node->kind != EXPRESSION_CALL || node->call.callee->kind != EXPRESSION_NAME) return false;
  EACH (each, node->call.arguments)
    if (each->label.name) return false;
  const binding *callee = find_binding(e->scope, node->call.callee->name);
  return node->call.arguments.count && callee && callee->value.kind == OBJECT_BUILTIN &&
         strcmp(callee->value.builtin->name, "range") == 0;
}

turn_list evaluate_turns(evaluator *e, const statement *loop) {
  const expression *node = loop->value;
  if (!loop->has_break || !is_range_call(e, node)) {
    const operand sequence = evaluate(e, node);
    return (turn_list){sequence,
                       .numbers.count = loop->has_break ? count_items(sequence, "for") : count_turns(sequence)};
  }
  LIST(operand) bounds = {0};
  EACH (each, node->call.arguments) PUSH(bounds, evaluate(e, each->value));
  const whole_range numbers = read_range(bounds.items, (int)bounds.count);
  if (numbers.count > INT32_MAX)
    fail(node->at, "this loop has %lld turns, more than the limit of %d", (long long)numbers.count, INT32_MAX);
  return (turn_list){.is_range = true, numbers};
}

object item_in_turn(workspace *work, const turn_list *turns, int turn) {
  if (!turns->is_range) return item_of(turns->sequence.value, turn);
  return tensor_object(number_tensor(work, (double)(turns->numbers.start + turn * turns->numbers.step)));
}

static tensor item_in_any_turn(workspace *work, const turn_list *turns, const term *turn) {
  formula *in = &work->formula;
  if (turns->is_range) {
    const term *offset = term_binary(in, TERM_MUL, term_constant(in, (double)turns->numbers.step), turn);
    return scalar_tensor(work, term_binary(in, TERM_ADD, term_constant(in, (double)turns->numbers.start), offset),
                         UNIFORM);
  }
  const tensor rows = as_tensor(turns->sequence, "for");
  const selection first = select_entries(work, rows.shape, &(stride){0, 1, 1, false}, 1);
  free_axis axis = {{tensor_object(scalar_tensor(work, turn, UNIFORM)), turns->sequence.at},
                    rows.shape.extents[0],
                    size_of(first.shape)};
  return look_up_entries(work, rows, first, (free_axes){&axis, 1});
}

static tensor truth_tensor(workspace *work, bool holds) {
  return scalar_tensor(work, term_truth(&work->formula, holds), UNIFORM);
}

variable *declare_going(const evaluator *e, MlirLocation at) {
  binding name = {.declared = {"whether the loop goes on", at}};
  variable *going = declare_variable(e, &name, truth_tensor(e->work, true));
  going->is_generic = true;
  return going;
}

void set_going(const evaluator *e, bool is_going) {
  assign_entries(e, e->going, &(int){0}, truth_tensor(e->work, is_going));
}

// Rehearsing ----------------------------------------------------------------------------------------------------------

// A variable from outside that the body writes. Rehearsing is what finds these, so it is done again whenever more has
// been found.
typedef struct {
  variable *of;
  place at;
  const term **stand_ins; // [entry]: NULL for one that no turn changes
  tensor last;            // as the turn ends
} carried;

typedef struct {
  const evaluator *outside;
  const statement *node;
  const turn_list *turns;
  LIST(carried) carried;
  const term *turn;
  rehearsal run;
  int runs;
  tensor going; // as the turn ends
  bool has_found_more;
} search;

static const term *as_entry_of(workspace *work, const variable *of, const term *number) {
  formula *in = &work->formula;
  return of->value.is_truth ? term_binary(in, TERM_NOT_EQUAL, number, term_constant(in, 0)) : number;
}

static const term *entry_as_turn_begins(workspace *work, const carried *own, tensor before, int i) {
  return own->stand_ins[i] && before.terms[i] ? as_entry_of(work, own->of, own->stand_ins[i]) : before.terms[i];
}

static void put_stand_ins(const evaluator *inside, const carried *own) {
  save_for_rehearsal(inside, own->of);
  tensor *value = &own->of->value;
  value->place = own->at;
  for (int i = 0; i < size_of(value->shape); i++) value->terms[i] = entry_as_turn_begins(inside->work, own, *value, i);
}

// When it stops changing is part of a variable's value, so it varies wherever that does.
static place place_after_loop(const search *self, const variable *of) {
  const place at = common_place(of->value.place, self->going.place, self->node->at);
  if (is_modal_place(at) || (!of->is_generic && !same_place(at, of->value.place)))
    fail(of->declared.at, "a loop that stays one cannot carry this");
  return at;
}

// A change may creep along a tensor by an entry in each turn. That is not followed for long.
static void note_changes(search *self, carried *own, tensor before) {
  enum { MOST_RUNS_BY_ENTRIES = 4 };
  workspace *work = self->outside->work;
  own->last = own->of->value;
  for (int i = 0; i < size_of(before.shape); i++) {
    const bool changes = own->last.terms[i] != entry_as_turn_begins(work, own, before, i);
    if (own->stand_ins[i] || !(changes || self->runs > MOST_RUNS_BY_ENTRIES)) continue;
    if (has_levels(before.place) && before.terms[i] && first_gap(kernel_of(self->outside), before.terms[i]) >= 0)
      fail(own->of->declared.at, "a loop that stays one cannot carry a field with unwritten levels");
    own->stand_ins[i] = new_stand_in(work);
    self->has_found_more = true;
  }
  const place at = place_after_loop(self, own->of);
  self->has_found_more |= !same_place(own->at, at);
  own->at = at;
}

static void rehearse_turn(void *context) {
  search *self = context;
  const statement *node = self->node;
  evaluator inside = begin_rehearsal(&self->run, self->outside);
  frame own_frame = {inside.frame ? inside.frame->guard : (tensor){0}};
  if (inside.frame) inside.frame = &own_frame;
  inside.going = declare_going(&inside, node->at);
  EACH (each, self->carried) put_stand_ins(&inside, each);
  const tensor item = item_in_any_turn(work_at(&inside, node->value->at), self->turns, self->turn);
  inside.scope = new_scope(scope_of_turn(&inside, node->declared, tensor_object(item)));
  run_statements(&inside, node->body);
  if (own_frame.returns.count) fail(own_frame.returns.items[0].value.at, "a loop that stays one cannot return");
  self->going = inside.going->value;
  for (int i = 0; i < self->run.saved.count; i++) { // the carried ones are first
    const version *saved = &self->run.saved.items[i];
    if (i == self->carried.count)
      PUSH(self->carried, (carried){saved->of, saved->value.place, NEW(const term *, size_of(saved->value.shape))});
    note_changes(self, &self->carried.items[i], saved->value);
  }
}

static bool rehearse(search *self, MlirLocation *obstacle) {
  do {
    self->has_found_more = false, self->runs++;
    const bool has_run = attempt_quietly(rehearse_turn, self, obstacle);
    EACH (saved, self->run.saved) restore_version(*saved);
    if (!has_run) return false;
  } while (self->has_found_more);
  return true;
}

// The loop ------------------------------------------------------------------------------------------------------------

static bool is_carried(const carried *own, int i) { return own->stand_ins[i] && own->last.terms[i]; }

static open_loop loop_of(const search *self, int clock) {
  workspace *work = self->outside->work;
  formula *in = &work->formula;
  const term *zero = term_constant(in, 0);
  open_loop loop = {work, (int)self->turns->numbers.count, clock, term_unary(in, TERM_NOT, self->going.terms[0])};
  add_state(&loop, (loop_state){self->turn, zero, term_binary(in, TERM_ADD, self->turn, term_constant(in, 1))});
  EACH (each, self->carried) {
    const tensor first = as_numbers(work, each->of->value), last = as_numbers(work, each->last);
    for (int i = 0; i < size_of(first.shape); i++)
      if (is_carried(each, i))
        add_state(&loop, (loop_state){each->stand_ins[i], first.terms[i] ? first.terms[i] : zero, last.terms[i]});
  }
  return loop;
}

static bool is_ended_by_data(const search *self, const open_loop *loop) {
  if (self->going.terms[0]->kind == TERM_CONSTANT) return false;
  EACH (each, needs_of_loop(loop, (term_list){0}))
    if ((*each)->kind != TERM_CONSTANT && !is_state_of(loop, *each)) return true;
  return !is_uniform(self->going.place);
}

static void check_turn_count(const search *self, const open_loop *loop, term_list wanted) {
  EACH (each, needs_of_loop(loop, wanted))
    if (*each == self->turn && loop->turns > MAX_COUNTED_TURNS)
      fail(self->node->value->at, "this loop reads '%s', so it can have at most %d turns, not %d",
           self->node->declared.name, MAX_COUNTED_TURNS, loop->turns);
}

// They go in one field, so that the loop is written once. And work on reals would otherwise be done at every point.
static term_list emit_results(const evaluator *e, term_list results, place at) {
  const tensor all = {vector_shape((int)results.count), at, .terms = results.items};
  if (!e->kernel || e->rehearsal || results.count > MAX_COMPONENTS || !(is_uniform(at) || can_hold_field(at)))
    return results;
  return term_inputs(&e->work->formula, emit_field(&e->kernel->out, all));
}

static void assign_results(const evaluator *e, const carried *own, term_list *results) {
  term_list entries = {0};
  int_list offsets = {0};
  for (int i = 0; i < size_of(own->last.shape); i++) {
    if (!is_carried(own, i)) continue;
    PUSH(entries, as_entry_of(e->work, own->of, *results->items++));
    PUSH(offsets, i);
  }
  assign_entries(e, own->of, offsets.items,
                 (tensor){vector_shape((int)entries.count), own->at, own->last.is_truth, entries.items});
}

// A formula is at one place, so the variables at each have a loop of their own, with whatever else they need.
static void finish_variables_at(const search *self, const open_loop *loop, place at) {
  const evaluator *e = self->outside;
  term_list wanted = {0};
  EACH (each, self->carried)
    for (int i = 0; same_place(each->at, at) && i < size_of(each->last.shape); i++)
      if (is_carried(each, i)) PUSH(wanted, each->stand_ins[i]);
  if (!wanted.count) return;
  check_turn_count(self, loop, wanted);
  term_list results = emit_results(e, close_loop(loop, entry_condition(e, at), wanted), at);
  EACH (each, self->carried)
    if (same_place(each->at, at)) assign_results(e, each, &results);
}

bool keep_as_loop(const evaluator *e, const statement *loop, const turn_list *turns, MlirLocation *obstacle) {
  const bool may_have_data = kernel_of(e) || e->pointwise_for || e->rehearsal;
  if (!may_have_data || !turns->numbers.count) return false;
  search self = {e, loop, turns, .turn = new_stand_in(e->work)};
  const int clock = ++e->work->formula.clock;
  if (!rehearse(&self, obstacle)) return false;
  work_at(e, loop->at);
  const open_loop open = loop_of(&self, clock);
  if (!is_ended_by_data(&self, &open)) return false;
  EACH (each, self.carried) {
    const carried *first = self.carried.items;
    while (!same_place(first->at, each->at)) first++;
    if (first == each) finish_variables_at(&self, &open, each->at);
  }
  return true;
}
