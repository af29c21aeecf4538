// Small dense matrices. They live in an arena, and are not changed once they have been handed on.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
  int rows, columns;
  double *entries; // row-major
} dg_matrix;

static inline double *dg_row(dg_matrix a, int row) { return &a.entries[(int64_t)row * a.columns]; }

dg_matrix dg_zeros(dg_arena *arena, int rows, int columns);
dg_matrix dg_identity(dg_arena *arena, int size);
dg_matrix dg_transpose(dg_arena *arena, dg_matrix a);
dg_matrix dg_scaled(dg_arena *arena, double factor, dg_matrix a);
dg_matrix dg_product(dg_arena *arena, dg_matrix a, dg_matrix b);
dg_matrix dg_kronecker(dg_arena *arena, dg_matrix slow, dg_matrix fast);

// Has no entries if `a` is singular to working precision.
dg_matrix dg_inverse(dg_arena *arena, dg_matrix a);

// sum += factor * a
void dg_add_scaled(dg_matrix sum, double factor, dg_matrix a);

// result = a b, without allocating.
void dg_multiply(dg_matrix a, dg_matrix b, dg_matrix result);

double dg_largest_entry(dg_matrix a);
bool dg_is_identity(dg_matrix a);

// Restores the exact zeros and ones that rounding has blurred, so that no work is spent on them.
dg_matrix dg_sharpened(dg_arena *arena, dg_matrix a);
