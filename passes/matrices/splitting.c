#include "matrices/splitting.h"

#include <string.h>

#include "matrices/reflection.h"

static dg_matrix times(dg_matrix a, dg_matrix b) { return dg_product(&compiler_arena, a, b); }
static dg_matrix transposed(dg_matrix a) { return dg_transpose(&compiler_arena, a); }

static void copy_into(dg_matrix whole, int row, int column, dg_matrix part) {
  for (int i = 0; i < part.rows; i++)
    memcpy(dg_row(whole, row + i) + column, dg_row(part, i), part.columns * sizeof(double));
}

static dg_matrix stacked(dg_matrix top, dg_matrix bottom) {
  const dg_matrix both = dg_zeros(&compiler_arena, top.rows + bottom.rows, bottom.columns);
  copy_into(both, 0, 0, top);
  copy_into(both, top.rows, 0, bottom);
  return both;
}

dg_matrix along_diagonal(matrix_list blocks) {
  int rows = 0, columns = 0;
  EACH (block, blocks) rows += block->rows, columns += block->columns;
  const dg_matrix whole = dg_zeros(&compiler_arena, rows, columns);
  rows = columns = 0;
  EACH (block, blocks) {
    copy_into(whole, rows, columns, *block);
    rows += block->rows, columns += block->columns;
  }
  return whole;
}

dg_matrix product_of_stages(matrix_list stages) {
  dg_matrix product = stages.items[0];
  for (int k = 1; k < stages.count; k++) product = times(stages.items[k], product);
  return product;
}

splitting unsplit(dg_matrix matrix) {
  splitting whole = {0};
  PUSH(whole.cores, matrix);
  return whole;
}

// Each run becomes `own` times itself plus `others` times the other two.
static dg_matrix mixing(int count, int first, int length, double own, double others) {
  const dg_matrix mix = dg_identity(&compiler_arena, count);
  for (int i = 0; i < 3 * length; i++)
    for (int j = i % length; j < 3 * length; j += length) dg_row(mix, first + i)[first + j] = i == j ? own : others;
  return mix;
}

splitting along_midlines(dg_matrix matrix, int first, int length) {
  splitting turned = unsplit(times(matrix, mixing(matrix.columns, first, length, -0.5, 0.5)));
  PUSH(turned.folds, mixing(matrix.columns, first, length, 0, 1));
  return turned;
}

// A row for each sum (parity 1) or difference (-1) of mirrored values. With `is_mean`, each is divided by its length
// squared, which makes this the inverse of the other's transpose.
static dg_matrix folding(involution mirror, int count, double parity, bool is_mean) {
  dg_matrix rows = dg_zeros(&compiler_arena, count, count);
  rows.rows = 0;
  for (int i = 0; i < count; i++) {
    const int other = mirror.image[i];
    if (other < i || (other == i && mirror.sign[i] != parity)) continue;
    double *row = dg_row(rows, rows.rows++);
    row[i] = is_mean && other != i ? 0.5 : 1;
    row[other] = parity * mirror.sign[i] * row[i];
  }
  return rows;
}

// Adds the halves of a core to `cores`, and sets how their columns and their rows are made of its own.
static void add_halves(matrix_list *cores, dg_matrix core, reflection mirror, dg_matrix *inputs, dg_matrix *outputs) {
  *inputs = dg_zeros(&compiler_arena, 0, core.columns);
  *outputs = dg_zeros(&compiler_arena, 0, core.rows);
  for (int parity = 1; parity >= -1; parity -= 2) {
    const dg_matrix rows = times(folding(mirror.rows, core.rows, parity, true), core);
    const dg_matrix half = transposed(times(folding(mirror.columns, core.columns, parity, true), transposed(rows)));
    if (!half.rows || !half.columns) continue;
    PUSH(*cores, half);
    *inputs = stacked(*inputs, folding(mirror.columns, core.columns, parity, false));
    *outputs = stacked(*outputs, folding(mirror.rows, core.rows, parity, false));
  }
}

splitting halved(splitting whole) {
  splitting halves = {0};
  matrix_list folds = {0}, unfolds = {0};
  bool has_mirror = false;
  EACH (core, whole.cores) {
    const reflection mirror = find_reflection(*core);
    dg_matrix inputs = dg_identity(&compiler_arena, core->columns), outputs = dg_identity(&compiler_arena, core->rows);
    if (mirror.rows.image)
      add_halves(&halves.cores, *core, mirror, &inputs, &outputs);
    else
      PUSH(halves.cores, *core);
    has_mirror |= mirror.rows.image != NULL;
    PUSH(folds, inputs);
    PUSH(unfolds, transposed(outputs));
  }
  if (!has_mirror) return (splitting){0};
  EACH (stage, whole.folds) PUSH(halves.folds, *stage);
  PUSH(halves.folds, along_diagonal(folds));
  PUSH(halves.unfolds, along_diagonal(unfolds));
  EACH (stage, whole.unfolds) PUSH(halves.unfolds, *stage);
  return halves;
}
