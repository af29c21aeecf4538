// Runs a program at compile time. Functions are inlined and loops unrolled by running them; what is left for run time
// piles up as terms, until an operator or a statement has the emitter turn them into ops.
#pragma once

#include "levels/levels.h"

// Expressions ---------------------------------------------------------------------------------------------------------

operand evaluate(evaluator *e, const expression *node);

// Counts a level of nesting against the limit. The caller restores `nesting`.
void deepen(evaluator *e, MlirLocation at);

// The number of turns of a loop over `sequence`, and the scope for one of them.
int count_turns(operand sequence);
scope *scope_of_turn(const evaluator *e, identifier name, object item);

object evaluate_call(evaluator *e, const expression *node);
object call_extern(const evaluator *e, const extern_function *function, const operand *arguments, MlirLocation at);
object evaluate_list(evaluator *e, const expression *node); // or a comprehension
object evaluate_index(evaluator *e, const expression *node);

// An axis whose index depends on the data. A selection takes its first entry, and the others are `spacing` apart.
typedef struct {
  operand index;
  int extent, spacing;
} free_axis;

typedef LIST(free_axis) free_axes;

tensor look_up_entries(workspace *work, tensor whole, selection chosen, free_axes along);

// The item of a long comprehension for each of these numbers, worked out without running it for each. Empty unless that
// can be done.
tensor_list tabulate(const evaluator *e, const expression *item, identifier name, tensor numbers);

// The shape and place that `V`, `V[5, 3]` or `real[2]` stands for, with null terms.
tensor evaluate_type(evaluator *e, const expression *node);

// Variables -----------------------------------------------------------------------------------------------------------

// Some entries of a variable: `u`, `u[0]` or `u[1:][0]`.
typedef struct {
  variable *of;
  selection entries;
  bool is_whole;
  MlirLocation at;
  free_axes free;
} variable_part;

// Its `of` is NULL if the expression is anything else.
variable_part find_variable_part(evaluator *e, const expression *node);

variable *declare_variable(const evaluator *e, binding *name, tensor initial);
tensor read_part(const evaluator *e, variable_part part);
void write_part(const evaluator *e, variable_part part, operand value);
void assign_entries(const evaluator *e, variable *of, const int *offsets, tensor value); // whose shape is not checked
variable_part whole_of(const evaluator *e, variable *whole, MlirLocation at);

void require_fixed(free_axes along); // fails if there are any

// The spelling of the first entry of a part that has not been written, or NULL.
const char *first_unwritten(variable_part part);
int first_unwritten_level(const evaluator *e, variable_part part); // of those that have been, or -1

// Undoes an arm's writes, and leaves in `before` what they had written.
void rewind_arm(arm *finished);

// Gives each variable its value from the rewound arm that the condition picks.
void merge_arms(const evaluator *e, tensor condition, const arm *then, const arm *otherwise);

// Levels (levels/levels.h) --------------------------------------------------------------------------------------------

// A `for` that is in progress.
typedef struct {
  const statement *node;
  object sequence;
  int count, next;         // of its turns
  int to_unroll;           // how many from `next` on a trial has given up
  int trials, longest;     // so far; and how many turns the next may have
  MlirLocation obstacle;   // that stopped the last trial
  int64_t unrolled_levels; // the kernel's count of them, at that trial
} for_progress;

// Emits the turns from `next` on that can stay a loop, and moves past them.
void run_recurrences(const evaluator *e, for_progress *progress);

bool is_level_call(const evaluator *e, const expression *node);
const expression *level_argument(const expression *node, int parameter); // or NULL

// In a trial, level(x, k) is a variable of its own. Its `of` is NULL if x is not a variable from outside the loop.
variable_part find_level_part(evaluator *e, const expression *node);

// Outside a loop, an assignment to a level is a loop of one turn.
evaluator begin_single_turn(const evaluator *e, MlirLocation at);
void end_single_turn(const evaluator *inside);

// Once a trial has been settled: emits its loop, and updates the variables.
void emit_trial(struct trial *self);

// Statements ----------------------------------------------------------------------------------------------------------

// In the current scope. Returns whether the function has returned at every point.
bool run_statements(evaluator *e, statement_list statements);

// These return the same. A turn is the body of a `for`, or the rest of it, at the points that have not left the loop.
bool run_if(evaluator *e, const statement *node);
bool run_for(evaluator *e, const statement *node);
bool run_turn(evaluator *e, statement_list body);

void run_break(const evaluator *e, const statement *node);
bool are_all_going(const evaluator *e); // so that no `break` has been reached

name_standing standing_of_local(const evaluator *e, const char *name);
