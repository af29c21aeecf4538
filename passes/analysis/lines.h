// The arithmetic on one line of a pass, when its matrix is small or sparse enough to be written out in full.
//
// Operators on symmetric points mirror themselves. Then the even-odd decomposition applies: sums and differences of
// mirrored inputs give the sums and differences of mirrored outputs, through two matrices of a quarter the size.
#pragma once

#include "analysis/contraction.h"
#include "formula.h"

// Otherwise the pass is a loop over a table.
bool is_unrolled(const line_pass *pass);

// The order to compute the rows in, so that those that share work or inputs are together.
int_list order_of_rows(const line_pass *pass);

// A term per row. It spends nothing on zeros, and uses the decomposition if that is cheaper. Inputs have no field:
// their `component` is a column, or the number of columns plus a row for what a target already holds.
term_list line_terms(const line_pass *pass);
