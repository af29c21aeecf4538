// Sparse matrices in the IR: dg.sparse and dg.solve.
#pragma once

#include "ops.h"

// Compressed rows. Each non-zero has a constant in `values`, or else, in `entries`, the point of a field that holds it.
typedef struct {
  int_list starts; // [row], and the end
  int_list columns, entries;
  LIST(double) values;
} sparse_matrix;

static inline int sparse_row_count(const sparse_matrix *matrix) { return (int)matrix->starts.count - 1; }

static inline int sparse_row_length(const sparse_matrix *matrix, int row) {
  return matrix->starts.items[row + 1] - matrix->starts.items[row];
}

// A matrix is written row by row: each row is ended once its non-zeros have been added.
sparse_matrix sparse_begin(void);
void sparse_add(sparse_matrix *matrix, int column, double value); // unless it is zero
void sparse_end_row(sparse_matrix *matrix);

sparse_matrix sparse_from_dense(dg_matrix dense);

// `entries` is null if the matrix has values.
MlirValue build_sparse(const builder *at, op_kind kind, const sparse_matrix *matrix, MlirValue input, MlirValue entries,
                       site onto);
sparse_matrix sparse_matrix_of(MlirOperation op);
MlirValue entries_of(MlirOperation op); // or null
