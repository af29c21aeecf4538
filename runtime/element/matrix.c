#include "element/matrix.h"

#include <math.h>
#include <string.h>

static int64_t size_of(dg_matrix a) { return (int64_t)a.rows * a.columns; }

dg_matrix dg_zeros(dg_arena *arena, int rows, int columns) {
  return (dg_matrix){rows, columns, DG_NEW(arena, double, (size_t)rows *columns)};
}

dg_matrix dg_identity(dg_arena *arena, int size) {
  dg_matrix result = dg_zeros(arena, size, size);
  for (int i = 0; i < size; i++) dg_row(result, i)[i] = 1;
  return result;
}

dg_matrix dg_transpose(dg_arena *arena, dg_matrix a) {
  dg_matrix result = dg_zeros(arena, a.columns, a.rows);
  for (int i = 0; i < a.rows; i++)
    for (int j = 0; j < a.columns; j++) dg_row(result, j)[i] = dg_row(a, i)[j];
  return result;
}

void dg_add_scaled(dg_matrix sum, double factor, dg_matrix a) {
  for (int64_t i = 0; i < size_of(a); i++) sum.entries[i] += factor * a.entries[i];
}

dg_matrix dg_scaled(dg_arena *arena, double factor, dg_matrix a) {
  dg_matrix result = dg_zeros(arena, a.rows, a.columns);
  dg_add_scaled(result, factor, a);
  return result;
}

void dg_multiply(dg_matrix a, dg_matrix b, dg_matrix result) {
  memset(result.entries, 0, size_of(result) * sizeof(double));
  for (int i = 0; i < a.rows; i++) {
    double *restrict sum = dg_row(result, i);
    for (int k = 0; k < a.columns; k++) {
      const double factor = dg_row(a, i)[k], *restrict row = dg_row(b, k);
      for (int j = 0; factor != 0 && j < b.columns; j++) sum[j] += factor * row[j];
    }
  }
}

dg_matrix dg_product(dg_arena *arena, dg_matrix a, dg_matrix b) {
  dg_matrix result = dg_zeros(arena, a.rows, b.columns);
  dg_multiply(a, b, result);
  return result;
}

dg_matrix dg_kronecker(dg_arena *arena, dg_matrix slow, dg_matrix fast) {
  dg_matrix result = dg_zeros(arena, slow.rows * fast.rows, slow.columns * fast.columns);
  for (int i = 0; i < result.rows; i++)
    for (int j = 0; j < result.columns; j++)
      dg_row(result, i)[j] =
          dg_row(slow, i / fast.rows)[j / fast.columns] * dg_row(fast, i % fast.rows)[j % fast.columns];
  return result;
}

double dg_largest_entry(dg_matrix a) {
  double largest = 0;
  for (int64_t i = 0; i < size_of(a); i++) largest = fmax(largest, fabs(a.entries[i]));
  return largest;
}

// Gauss-Jordan elimination on rows [a | 1], in extended precision so that the result is good to the last bits.
static bool eliminate(long double **rows, int n, double negligible) {
  for (int k = 0; k < n; k++) {
    int pivot = k;
    for (int i = k + 1; i < n; i++)
      if (fabsl(rows[i][k]) > fabsl(rows[pivot][k])) pivot = i;
    long double *row = rows[pivot];
    if (!(fabsl(row[k]) > negligible)) return false;
    rows[pivot] = rows[k];
    rows[k] = row;
    // Backwards, so that column k, which the others need, changes last.
    for (int j = 2 * n - 1; j >= k; j--) row[j] /= row[k];
    for (int i = 0; i < n; i++)
      for (int j = 2 * n - 1; i != k && rows[i][k] != 0 && j >= k; j--) rows[i][j] -= rows[i][k] * row[j];
  }
  return true;
}

dg_matrix dg_inverse(dg_arena *arena, dg_matrix a) {
  const int n = a.rows;
  long double **rows = DG_NEW(arena, long double *, n);
  for (int i = 0; i < n; i++) {
    rows[i] = DG_NEW(arena, long double, 2 * (size_t)n);
    for (int j = 0; j < n; j++) rows[i][j] = dg_row(a, i)[j];
    rows[i][n + i] = 1;
  }
  if (!eliminate(rows, n, 1e-13 * dg_largest_entry(a))) return (dg_matrix){0};
  dg_matrix result = dg_zeros(arena, n, n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) dg_row(result, i)[j] = (double)rows[i][n + j];
  return result;
}

bool dg_is_identity(dg_matrix a) {
  if (a.rows != a.columns) return false;
  for (int i = 0; i < a.rows; i++)
    for (int j = 0; j < a.columns; j++)
      if (dg_row(a, i)[j] != (i == j)) return false;
  return true;
}

dg_matrix dg_sharpened(dg_arena *arena, dg_matrix a) {
  const double blur = 2e-13 * dg_largest_entry(a);
  dg_matrix result = dg_zeros(arena, a.rows, a.columns);
  for (int64_t i = 0; i < size_of(a); i++) {
    const double entry = a.entries[i];
    if (fabs(entry) > blur) result.entries[i] = fabs(fabs(entry) - 1) <= blur ? copysign(1, entry) : entry;
  }
  return result;
}
