// A matrix with a mirror symmetry takes the sums of mirrored inputs to the sums of mirrored outputs, and differences to
// differences. So it is a product: one stage folds the input, two cores of a quarter the size work on that, and one
// stage unfolds their output. The cores may have mirrors of their own.
#pragma once

#include "matrices/contraction.h"

// The matrix is the product of all these, in the order in which they are applied.
typedef struct {
  matrix_list folds;
  matrix_list cores; // along a diagonal
  matrix_list unfolds;
} splitting;

splitting unsplit(dg_matrix matrix);

// A tet's mirrors do not take its reference axes into each other, but they do so to the lines between the middles of
// opposite edges. This takes three runs of `length` columns, from `first` on, for the components of a vector along the
// former, and begins by turning it to the latter.
splitting along_midlines(dg_matrix matrix, int first, int length);

// With every core that has a mirror in two halves. It has no cores if none has one.
splitting halved(splitting whole);

dg_matrix product_of_stages(matrix_list stages);
dg_matrix along_diagonal(matrix_list blocks);
