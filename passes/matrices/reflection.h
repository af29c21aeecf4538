// Finds a mirror symmetry of a matrix from its numbers alone. An operator between symmetric sets of points has one
// for each way of reflecting the element, in whatever order the points come.
#pragma once

#include "matrices.h"
#include "support/table.h"

// Index i goes to image[i], times sign[i]. Doing it twice changes nothing.
typedef struct {
  int *image;
  double *sign;
} involution;

// Applying both leaves the matrix as it is, to rounding.
typedef struct {
  involution rows, columns;
} reflection;

// The one that moves the most rows and columns, of those that a short search finds. Its pointers are null if none.
reflection find_reflection(dg_matrix matrix);

// Halves add each input to its mirror, so a large one swamps a small one in a row that weighs them very differently.
// This is the matrix with such weights cut down to their partners, and without those that are not quite symmetric.
dg_matrix balanced_part(dg_matrix matrix, reflection mirror, int most_imbalance);

// As table_slot, with a matrix's size and entries for the key.
void **slot_for_matrix(table *in, dg_matrix matrix);
