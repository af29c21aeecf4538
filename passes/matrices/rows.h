// An operator row by row.
#pragma once

#include "matrices.h"

// The non-zeros of each row of an operator, padded with zeros to one width, for dg.rows.
typedef struct {
  int rows, width;
  int *columns;    // [row][width]
  double *entries; // the same
} sparse_rows;

sparse_rows sparse_rows_of(dg_operator matrix);
