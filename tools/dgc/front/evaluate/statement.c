#include "builtins/arithmetic.h"
#include "evaluate/evaluator.h"

enum { BINDING_STEPS = 48 };

name_standing standing_of_local(const evaluator *e, const char *name) {
  if (TABLE_FIND(e->kernel->scheduled, name)) return NAME_IN_SCHEDULE;
  return e->frame ? NAME_IN_FUNCTION : NAME_IN_KERNEL;
}

static void note_local(kernel_state *kernel, const char *name, bool is_of_turn) {
  if (!TABLE_FIND(&kernel->has_local, name) && !TABLE_FIND(&kernel->has_local_of_turn, name))
    PUSH(kernel->locals, name);
  *TABLE_SLOT(is_of_turn ? &kernel->has_local_of_turn : &kernel->has_local, name) = kernel;
}

// A name can be used again, but not to hide a variable of the same block, whose later assignments would be lost.
static binding *declare_local(const evaluator *e, binding_kind kind, identifier declared) {
  spend(work_at(e, declared.at), BINDING_STEPS);
  const binding *earlier = find_here(e->scope, declared.name);
  if (earlier && earlier->variable)
    fail(declared.at, "'%s' is already a variable; assign to it with '%s = ...', or choose another name", declared.name,
         declared.name);
  if (kernel_of(e) && kind != BINDING_FUNCTION) note_local(kernel_of(e), declared.name, e->trial || e->rehearsal);
  return add_binding(e->scope, kind, declared);
}

static void run_let(evaluator *e, const statement *node) {
  const operand given = evaluate(e, node->value);
  object value = given.value;
  binding *name = declare_local(e, BINDING_LET, node->declared);
  name->follows_loop = given.follows_loop;
  if (e->kernel && !e->rehearsal && value.kind == OBJECT_TENSOR)
    value.tensor =
        emit_let(&e->kernel->out, value.tensor, name->declared.name, standing_of_local(e, name->declared.name));
  define(name, value);
}

static void run_var(evaluator *e, const statement *node) {
  const operand initial = node->value ? evaluate(e, node->value) : (operand){0};
  tensor start = node->type ? evaluate_type(e, node->type) : as_tensor(initial, "var");
  if (!kernel_of(e) && !e->pointwise_for && !is_uniform(start.place))
    fail(node->at, "a field exists only in a kernel, and this is a constant");
  if (node->type) start.terms = filled_tensor(e->work, start.shape, number_tensor(e->work, 0)).terms;
  variable *declared = declare_variable(e, declare_local(e, BINDING_VARIABLE, node->declared), start);
  declared->is_generic = !node->type;
  if (node->value) write_part(e, whole_of(e, declared, node->declared.at), initial);
}

// Its own name is bound first, so that it can call itself.
static void run_fn(const evaluator *e, const statement *node) {
  require_distinct_formals(node->function);
  binding *name = declare_local(e, BINDING_FUNCTION, node->declared);
  define(name, (object){OBJECT_FUNCTION, .function = {node->function, capture_names(e->work, e->scope)}});
}

_Noreturn static void refuse_target(evaluator *e, const expression *target) {
  while (target->kind == EXPRESSION_INDEX) target = target->index.base;
  if (is_level_call(e, target)) {
    evaluate(e, target); // which may have a fault of its own
    refuse_target(e, level_argument(target, 0));
  }
  if (target->kind != EXPRESSION_NAME)
    fail(target->at, "only a 'var', an 'out' or 'inout' parameter, or entries of one, can be assigned");
  const char *name = target->name;
  switch (look_up(e->scope, (identifier){name, target->at})->kind) {
  case BINDING_INPUT: fail(target->at, "cannot write to '%s', which is an 'in' parameter; declare it 'inout'", name);
  case BINDING_LET: fail(target->at, "cannot assign to '%s', which is a 'let'; declare it with 'var'", name);
  case BINDING_LOCAL: fail(target->at, "cannot assign to '%s'; copy it into a 'var'", name);
  default: fail(target->at, "cannot assign to '%s', which is not a variable; declare one with 'var'", name);
  }
}

static void assign(const evaluator *e, const statement *node, variable_part target, operand value) {
  if (node->symbol != TOKEN_ASSIGN) {
    const tensor change = as_tensor(value, target.of->declared.name);
    value.value.tensor = apply_infix(work_at(e, node->at), node->symbol, read_part(e, target), change);
    value.follows_loop |= target.of->follows_loop;
  }
  write_part(e, target, value);
}

static bool assigns_level(const evaluator *e, const expression *target) {
  while (target->kind == EXPRESSION_INDEX) target = target->index.base;
  return e->kernel && is_level_call(e, target);
}

// The value is evaluated outside the single turn, so it may use what a recurrence cannot.
static void run_assignment(evaluator *e, const statement *node) {
  const bool is_own_turn = assigns_level(e, node->target);
  evaluator inside = is_own_turn ? begin_single_turn(e, node->at) : *e;
  const variable_part target = find_variable_part(&inside, node->target);
  if (!target.of) refuse_target(e, node->target);
  assign(&inside, node, target, evaluate(e, node->value));
  if (is_own_turn) end_single_turn(&inside);
}

static bool run_return(evaluator *e, const statement *node) {
  if (!e->frame) fail(node->at, "a kernel cannot 'return'; it gives its results by writing 'out' parameters");
  const operand value = evaluate(e, node->value);
  spend(e->work, BINDING_STEPS);
  PUSH(e->frame->returns, (guarded_return){e->frame->guard, value});
  return true;
}

typedef struct {
  evaluator e;
  const statement *node;
  bool has_returned;
} statement_in_progress;

static void run_statement(void *context) {
  statement_in_progress *run = context;
  evaluator *e = &run->e;
  deepen(e, run->node->at);
  switch (run->node->kind) {
  case STATEMENT_LET: run_let(e, run->node); break;
  case STATEMENT_VAR: run_var(e, run->node); break;
  case STATEMENT_FN: run_fn(e, run->node); break;
  case STATEMENT_ASSIGN: run_assignment(e, run->node); break;
  case STATEMENT_FOR: run->has_returned = run_for(e, run->node); break;
  case STATEMENT_IF: run->has_returned = run_if(e, run->node); break;
  case STATEMENT_BREAK: run_break(e, run->node); break;
  case STATEMENT_RETURN: run->has_returned = run_return(e, run->node); break;
  }
}

// A kernel goes on after a statement that fails, to find more errors. What it would have declared fails in silence.
static void try_statement(statement_in_progress *run) {
  const evaluator before = run->e;
  if (attempt(run_statement, run)) return;
  before.kernel->failures++;
  const statement *node = run->node;
  if (node->kind == STATEMENT_LET || node->kind == STATEMENT_VAR || node->kind == STATEMENT_FN)
    add_binding(before.scope, BINDING_LET, node->declared);
}

bool run_statements(evaluator *e, statement_list statements) {
  EACH (node, statements) {
    statement_in_progress run = {*e, *node, false};
    if (e->kernel && !e->frame && !e->rehearsal)
      try_statement(&run);
    else
      run_statement(&run);
    if (run.has_returned) return true;
    if (!are_all_going(e))
      return run_turn(e, (statement_list){node + 1, statements.items + statements.count - node - 1});
  }
  return false;
}
