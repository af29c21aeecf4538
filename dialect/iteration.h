// A dg.iterate (DgFormulaOps.td) as terms.
//
// The body is a formula apart, which reads nothing but its arguments. So to the formula round it a loop is one more
// function, and what a pass does to the operands of a sum it may do to those of a loop:
//
//     TERM_RESULT     one of the values that its operand, a loop, leaves
//     TERM_LOOP       of the condition on which it is entered, and its arguments
//     TERM_ARGUMENTS  those before the last, and the last. A single one needs no such term.
#pragma once

#include "formula.h"

// In its terms, term_variable(i) is argument i.
typedef struct iteration {
  int turns, arguments;
  term_list roots; // whether a turn is the last, and then the next values of the first arguments
} iteration;

static inline int carried_by(const iteration *loop) { return (int)loop->roots.count - 1; }

// All bodies are in one formula, so that two which are alike are the same.
formula *formula_of_bodies(void);
const iteration *intern_iteration(iteration wanted);

const term *term_loop(formula *in, const iteration *loop, const term *entered, term_list arguments);
const term *term_result(formula *in, const term *loop, int which);
term_list arguments_of_loop(const term *loop);

// The roots, with the bodies of their loops transformed. Loops inside those are for `transform` to reach.
term_list transform_loops(formula *in, term_list roots, term_list (*transform)(formula *in, term_list roots));

// As terms_in_order, with the body of each loop after it.
term_list terms_and_bodies(term_list roots);

// For write_term, read_term and is_term_op.
MlirOperation build_iterate(const builder *at, const term *loop, const table *value_of);
void read_iterate(formula *into, MlirOperation op, table *term_of);
bool has_sound_body(MlirOperation iterate);
