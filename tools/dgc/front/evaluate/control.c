// `if`, `for` and `break`.
#include "builtins/arithmetic.h"
#include "evaluate/breaking.h"
#include "evaluate/gate.h"

enum { CHOICE_STEPS = 48 };

static bool run_block(const evaluator *e, scope *parent, statement_list statements) {
  evaluator inner = *e;
  inner.scope = new_scope(parent);
  return run_statements(&inner, statements);
}

// Choices -------------------------------------------------------------------------------------------------------------

typedef struct {
  tensor condition;
  MlirLocation at;
  statement_list arms[2]; // if it holds, and if not
  bool resumes;           // the first is for the points that are still in a loop
} choice;

static bool run_arm(const evaluator *e, arm *kept, const choice *of, bool side) {
  workspace *work = work_at(e, of->at);
  evaluator inner = *e;
  inner.arm = kept;
  gate way_in;
  open_arm_gate(&way_in, &inner, of->condition, side);
  if (of->resumes) set_going(&inner, side);
  const tensor holds = side ? of->condition : apply_prefix(work, TOKEN_NOT, of->condition);
  const tensor outer_guard = e->frame ? e->frame->guard : holds;
  if (e->frame) e->frame->guard = apply_infix(work, TOKEN_AND, outer_guard, holds);
  const bool has_returned = run_block(&inner, e->scope, of->arms[!side]);
  if (e->frame) e->frame->guard = outer_guard;
  close_gate(&way_in);
  rewind_arm(kept);
  return has_returned;
}

// Both arms run, and selects merge what they wrote (variable.c).
static bool run_both_arms(const evaluator *e, choice of) {
  spend(work_at(e, of.at), CHOICE_STEPS);
  arm *arms = NEW(arm, 2);
  const bool then_returns = run_arm(e, &arms[0], &of, true), otherwise_returns = run_arm(e, &arms[1], &of, false);
  if (then_returns && otherwise_returns) return true;
  work_at(e, of.at);
  merge_arms(e, of.condition, &arms[0], &arms[1]);
  return false;
}

bool run_if(evaluator *e, const statement *node) {
  const tensor condition = as_condition(evaluate(e, node->value), "if");
  if (is_known(condition))
    return run_block(e, e->scope, is_constant(condition.terms[0], 1) ? node->body : node->otherwise);
  return run_both_arms(e, (choice){condition, node->value->at, {node->body, node->otherwise}});
}

// Loops ---------------------------------------------------------------------------------------------------------------

bool are_all_going(const evaluator *e) { return !e->going || is_constant(e->going->value.terms[0], 1); }
static bool are_none_going(const evaluator *e) { return e->going && is_constant(e->going->value.terms[0], 0); }

bool run_turn(evaluator *e, statement_list body) {
  if (are_all_going(e)) return run_statements(e, body);
  if (are_none_going(e) || !body.count) return false;
  evaluator inner = *e;
  deepen(&inner, body.items[0]->at);
  return run_both_arms(&inner, (choice){copy_tensor(e->work, e->going->value), body.items[0]->at, {body}, true});
}

void run_break(const evaluator *e, const statement *node) {
  if (!e->going) fail(node->at, "'break' ends a 'for', and this is not in one");
  set_going(e, false);
}

// `count` is of the turns that have been unrolled although some points may have left.
static void note_needless_turn(const evaluator *e, const statement *node, MlirLocation obstacle, int count) {
  const MlirLocation at = obstacle.ptr ? obstacle : node->at;
  const int line = mlirLocationFileLineColRangeGetStartLine(node->at);
  if (count > MAX_UNROLLED_AFTER_BREAK)
    fail(at,
         "this keeps the loop at line %d from staying a loop, which takes pointwise work with no 'return', and no use "
         "of '%s' as a constant; unrolled, it can have at most %d turns after a 'break' that depends on the data",
         line, node->declared.name, MAX_UNROLLED_AFTER_BREAK);
  if (count == 1 && e->kernel && !e->rehearsal)
    kernel_note(mlirBlockGetParentOperation(e->kernel->out.body),
                "the loop at line %d is unrolled in spite of its break, since line %d cannot stay in a loop", line,
                mlirLocationFileLineColRangeGetStartLine(at));
}

static for_progress begin_for(const evaluator *e, const statement *node, const turn_list *turns) {
  for_progress loop = {node, turns->sequence.value, (int)turns->numbers.count};
  if (turns->is_range && e->kernel && loop.count <= MAX_POINTS) // so it may be over levels
    loop.sequence = tensor_object(range_tensor(e->work, turns->numbers));
  return loop;
}

// Before each turn, run_recurrences takes as many as can be a loop over levels. The body here unrolls the others.
bool run_for(evaluator *e, const statement *node) {
  const turn_list turns = evaluate_turns(e, node);
  MlirLocation obstacle = NOWHERE;
  if (node->has_break && keep_as_loop(e, node, &turns, &obstacle)) return false;
  e->going = node->has_break ? declare_going(e, node->at) : NULL;
  const int failures = e->kernel ? e->kernel->failures : 0;
  int needless = 0;
  for_progress loop = begin_for(e, node, &turns);
  for (run_recurrences(e, &loop); loop.next < loop.count && !are_none_going(e);
       loop.next++, loop.to_unroll--, run_recurrences(e, &loop)) {
    if (loop.next == MAX_ITERATIONS)
      fail(node->value->at, "this loop is unrolled, and no 'break' has ended it within the limit of %d turns",
           MAX_ITERATIONS);
    if (!are_all_going(e)) note_needless_turn(e, node, obstacle, ++needless);
    evaluator inner = *e;
    inner.scope = new_scope(scope_of_turn(e, node->declared, item_in_turn(e->work, &turns, loop.next)));
    if (run_turn(&inner, node->body)) return true;
    if (e->kernel && e->kernel->failures > failures) break; // the other turns would fail alike
  }
  return false;
}
