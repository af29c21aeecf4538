// A `for` with a `break`.
//
// Its variable `going` says which points are still in it. A `break` clears that, and what follows runs as an arm of
// `if going`. So it can be unrolled, or become a loop over levels, as any other can. But first its body is rehearsed.
// If that turns out to be pointwise, and the data decide when it ends, it stays a loop: a dg.iterate.
#pragma once

#include "builtins/builtins.h"
#include "evaluate/evaluator.h"

// What a `for` runs over.
typedef struct {
  operand sequence; // unless it is a range
  bool is_range;
  whole_range numbers; // otherwise only their count
} turn_list;

turn_list evaluate_turns(evaluator *e, const statement *loop);
object item_in_turn(workspace *work, const turn_list *turns, int turn);

variable *declare_going(const evaluator *e, MlirLocation at);
void set_going(const evaluator *e, bool is_going);

// False if it has done nothing. Then `obstacle` is what could not be rehearsed, if anything.
bool keep_as_loop(const evaluator *e, const statement *loop, const turn_list *turns, MlirLocation *obstacle);
