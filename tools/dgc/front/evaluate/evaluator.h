// Runs a program at compile time. Functions are inlined and loops unrolled by running them; what is left for run time
// piles up as terms, until an operator or a statement has the emitter turn them into ops.
#pragma once

#include "emit/emitter.h"
#include "evaluate/scope.h"

// A parameter that a kernel writes, or a `var`.
typedef struct variable {
  identifier declared;
  tensor value; // changed in place; a term is NULL until it is written
  bool is_parameter, is_written_in_one_arm;
  bool is_generic;           // declared without a space, so it takes that of what it is given
  const struct arm *arm;     // the arm of an `if` in which it was declared, or NULL
  const struct trial *trial; // the trial of a loop (levels/levels.h) in which it was declared, or NULL
  struct variable *level_of; // in a trial, `level(x, k)` is a variable of its own, and this is x
  bool follows_loop;         // its value came from a loop's variable, so as a level it cannot count from the end
} variable;

typedef struct {
  variable *of;
  tensor value;
  bool follows_loop;
} version;

// One side of an `if` statement whose condition is not known until run time.
typedef struct arm {
  LIST(version) before; // of each variable from outside it that it has written
  table has_written;
} arm;

typedef struct {
  tensor guard;
  operand value;
} guarded_return;

// A call in progress. Of its returns, a point takes the first whose guard holds there.
typedef struct {
  tensor guard; // where the statement in hand runs
  LIST(guarded_return) returns;
} frame;

typedef struct {
  const char *name;
  emitter out;
  const table *scheduled;                    // the names that its schedules mention
  string_list locals;                        // the names of its lets and vars, at any depth
  table has_local, has_local_of_turn;        // those of them outside its recurrences, and those inside
  table gaps, extracted_levels, extractions; // see levels/
  int64_t unrolled_levels;                   // read at a level that follows an unrolled loop
  MlirOperation last_call;                   // of an extern
  int failures;                              // once something has been abandoned, what seems unwritten may not be
} kernel_state;

// Small enough to copy, which is how an abandoned statement's changes are undone.
typedef struct {
  workspace *work;
  const space_list *spaces; // declared so far
  kernel_state *kernel;     // each of these is NULL outside one
  frame *frame;
  arm *arm;
  scope *scope;
  int nesting;
  struct trial *trial;      // of a loop over levels, during which `kernel` is NULL
  MlirLocation partly_read; // where the `f` of a `level(f, k)` in hand is: its other levels may be unwritten
} evaluator;

// Expressions ---------------------------------------------------------------------------------------------------------

operand evaluate(evaluator *e, const expression *node);

// Sets the location of the terms and errors that follow.
workspace *work_at(const evaluator *e, MlirLocation at);

// Counts a level of nesting against the limit. The caller restores `nesting`.
void deepen(evaluator *e, MlirLocation at);

// The number of turns of a loop over `sequence`, and the scope for one of them.
int count_turns(operand sequence);
scope *scope_of_turn(const evaluator *e, identifier name, object item);

object evaluate_call(evaluator *e, const expression *node);
object call_extern(const evaluator *e, const extern_function *function, const operand *arguments, MlirLocation at);
object evaluate_list(evaluator *e, const expression *node); // or a comprehension
object evaluate_index(evaluator *e, const expression *node);

// The shape and place that `V`, `V[5, 3]` or `real[2]` stands for, with null terms.
tensor evaluate_type(evaluator *e, const expression *node);

// Variables -----------------------------------------------------------------------------------------------------------

// Some entries of a variable: `u`, `u[0]` or `u[1:][0]`.
typedef struct {
  variable *of;
  selection entries;
  bool is_whole;
  MlirLocation at;
} variable_part;

// Its `of` is NULL if the expression is anything else.
variable_part find_variable_part(evaluator *e, const expression *node);

variable *declare_variable(const evaluator *e, binding *name, tensor initial);
tensor read_part(const evaluator *e, variable_part part);
void write_part(const evaluator *e, variable_part part, operand value);
void assign_entries(const evaluator *e, variable *of, const int *offsets, tensor value); // whose shape is not checked
variable_part whole_of(const evaluator *e, variable *whole, MlirLocation at);

// The spelling of the first entry of a part that has not been written, or NULL.
const char *first_unwritten(variable_part part);
int first_unwritten_level(const evaluator *e, variable_part part); // of those that have been, or -1

// A copy of what a variable holds now, and putting one back.
version version_of(workspace *work, variable *of);
void restore_version(version kept);

// Undoes an arm's writes, and leaves in `before` what they had written.
void rewind_arm(arm *finished);

// Gives each variable its value from the rewound arm that the condition picks.
void merge_arms(const evaluator *e, tensor condition, const arm *then, const arm *otherwise);

// Statements ----------------------------------------------------------------------------------------------------------

// In the current scope. Returns whether the function has returned at every point.
bool run_statements(evaluator *e, statement_list statements);

name_standing standing_of_local(const evaluator *e, const char *name);
