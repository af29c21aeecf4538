// Levels, and loops over them: what the rest of the evaluator calls.
//
// A `for` is first run once with its variable unknown. If the body turns out to work a level at a time, what it wrote
// becomes one dg.recurrence. Where the turns differ, as under `if k == 0`, the loop is cut into stretches of turns that
// are alike. Anything else that goes wrong in such a trial is passed over in silence, and those turns are unrolled.
#pragma once

#include "evaluate/evaluator.h"

static inline bool has_levels(place at) { return at.space && at.space->levels; }

// Loops ---------------------------------------------------------------------------------------------------------------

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

// In a trial: a condition that depends on the turn alone is a constant in each stretch.
tensor settle_condition(const evaluator *e, tensor condition);

// In a trial: the row of some reals that an index which depends on the turn picks. False for any other index.
bool pick_row_by_turn(const evaluator *e, tensor *rows, operand index);

// In a trial: what to multiply or divide an entry of a tensor by. It is 1 in the turns in which that is a structural
// zero.
const term *guard_factor(struct trial *self, const term *entry, const term *factor);
bool is_known_in_each_turn(struct trial *self, const term *t);

// In a trial: an entry as it is read back from a field, where a zero is no longer structural.
const term *as_stored(struct trial *self, const term *entry);

// In a trial, whether these arguments mean the same outside it.
bool are_outside_loop(const operand *arguments, int count);
kernel_state *kernel_of(const evaluator *e);

// One level -----------------------------------------------------------------------------------------------------------

extern const struct builtin level_builtin;

bool is_level_call(const evaluator *e, const expression *node);
const expression *level_argument(const expression *node, int parameter); // or NULL
object read_level(const evaluator *e, operand field, operand index, MlirLocation at);

// In a trial, level(x, k) is a variable of its own. Its `of` is NULL if x is not a variable from outside the loop.
variable_part find_level_part(evaluator *e, const expression *node);

// Outside a loop, an assignment to a level is a loop of one turn.
evaluator begin_single_turn(const evaluator *e, MlirLocation at);
void end_single_turn(const evaluator *inside);

// Variables -----------------------------------------------------------------------------------------------------------

// In a trial: a variable on levels from outside it, whose levels are found only when they are asked for.
bool is_outer_column(const evaluator *e, const variable *of);
tensor column_of(const evaluator *e, variable *of);
void note_write(const evaluator *e, variable *of);

// The first level of a term that is yet to be written, or -1.
int first_gap(const kernel_state *kernel, const term *entry);

_Noreturn void fail_unwritten(MlirLocation at, const char *name, int level);

// `merged` is `a` at some points and `b` at the others.
void merge_gaps(const evaluator *e, const variable *of, const term *merged, const term *a, const term *b);
