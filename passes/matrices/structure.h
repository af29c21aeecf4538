// Finds structure in a matrix from its numbers alone: Kronecker factors, perhaps after cutting it into a few blocks.
#pragma once

#include "matrices.h"

// The same matrix, to rounding in each entry, in the cheapest form that was found. `given` is one block.
dg_operator find_structure(dg_operator given);

// Whether it is cheaper to run over the non-zeros of the whole than to go factor by factor.
bool is_cheaper_as_sparse(dg_operator structured);

// "a Kronecker product of 4x3, 4x3 and 4x3".
const char *describe_structure(dg_operator structured);
