// From the terms of one turn, which are among those of the whole program, to a loop with a body of its own.
#pragma once

#include "values/tensor.h"

typedef struct {
  const term *stand_in, *first, *next;
} loop_state;

// What the turn computed is inside the loop, even if it is the same in every turn: a point that does not enter must not
// compute it. Those are the terms that have been made since the formula's `clock`. What they read is an argument.
typedef struct {
  workspace *work;
  int turns, clock;
  const term *is_last;
  table state_of; // stand-in
} open_loop;

void add_state(open_loop *loop, loop_state added);
static inline bool is_state_of(const open_loop *loop, const term *t) { return TABLE_FIND(&loop->state_of, t); }

// What it takes to end the loop and to leave these stand-ins their values: stand-ins, their first values, and terms
// from outside.
term_list needs_of_loop(const open_loop *loop, term_list wanted);

// Those values.
term_list close_loop(const open_loop *loop, const term *entered, term_list wanted);
