// Levels, and loops over them: what the evaluator and the built-ins call. evaluate/loop.c runs the loops.
//
// A `for` is first run once with its variable unknown. If the body turns out to work a level at a time, what it wrote
// becomes one dg.recurrence. Where the turns differ, as under `if k == 0`, the loop is cut into stretches of turns that
// are alike. Anything else that goes wrong in such a trial is passed over in silence, and those turns are unrolled.
#pragma once

#include "state/state.h"

// Loops ---------------------------------------------------------------------------------------------------------------

// In a trial: a condition that depends on the turn alone is a constant in each stretch.
tensor settle_condition(const evaluator *e, tensor condition);

// In a trial: the row of some reals that an index which depends on the turn picks. False for any other index.
bool pick_row_by_turn(const evaluator *e, tensor *rows, operand index);

// In a trial: what to multiply or divide an entry of a tensor by. It is 1 in the turns in which that is a structural
// zero.
const term *guard_factor(struct trial *self, const term *entry, const term *factor);
bool is_known_in_each_turn(struct trial *self, const term *t);
bool may_be_known_in_some_turn(struct trial *self, const term *t);

// In a trial: an entry as it is read back from a field, where a zero is no longer structural.
const term *as_stored(struct trial *self, const term *entry);

// In a trial, whether these arguments mean the same outside it.
bool are_outside_loop(const operand *arguments, int count);
kernel_state *kernel_of(const evaluator *e);

// Whether a value reads a rehearsal's stand-ins; and whether it reads anything at all that no field holds.
bool has_stand_ins(const workspace *work, tensor value);
bool has_unknowns(const workspace *work, tensor value);

// One level -----------------------------------------------------------------------------------------------------------

object read_level(const evaluator *e, operand field, operand index, MlirLocation at);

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
