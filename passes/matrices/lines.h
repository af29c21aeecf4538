// The arithmetic on one line of a pass, when its matrix is small or sparse enough to be written out in full.
//
// Operators on symmetric points mirror themselves. Then the even-odd decomposition applies: sums and differences of
// mirrored inputs give the sums and differences of mirrored outputs, through two matrices of a quarter the size.
#pragma once

#include "formula.h"
#include "matrices/contraction.h"

// Otherwise the pass is a loop over a table.
bool is_unrolled(const line_pass *pass);

// Inputs have no field: their `component` is a column, or the number of columns plus a row for what a target already
// holds.
typedef struct {
  term_list rows;
  int_list order;         // to compute the rows in, so that those that share work or inputs are together
  term_list partial_sums; // column by column: in this order, only the sums need registers, and not the inputs
} line_formula;

// It spends nothing on zeros, and uses the decomposition if that is cheaper.
line_formula formula_of_line(const line_pass *pass);
