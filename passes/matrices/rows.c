#include "matrices/rows.h"

typedef struct {
  int column;
  double entry;
} nonzero;

typedef LIST(nonzero) nonzero_list;

// Walks the factors from `f` down to the fastest. `so_far` holds the column and entry from the slower ones.
static void collect_nonzeros(const dg_block *block, int f, int row, nonzero so_far, nonzero_list *rows) {
  if (f < 0) {
    PUSH(rows[block->row + row], (nonzero){block->column + so_far.column, so_far.entry});
    return;
  }
  const dg_matrix factor = block->factors[f];
  for (int i = 0; i < factor.rows; i++)
    for (int j = 0; j < factor.columns; j++)
      if (dg_row(factor, i)[j] != 0)
        collect_nonzeros(block, f - 1, row * factor.rows + i,
                         (nonzero){so_far.column * factor.columns + j, so_far.entry * dg_row(factor, i)[j]}, rows);
}

sparse_rows sparse_rows_of(dg_operator matrix) {
  nonzero_list *rows = NEW(nonzero_list, matrix.rows);
  for (int b = 0; b < matrix.block_count; b++)
    collect_nonzeros(&matrix.blocks[b], matrix.blocks[b].factor_count - 1, 0, (nonzero){0, 1}, rows);
  sparse_rows sparse = {matrix.rows};
  for (int row = 0; row < matrix.rows; row++) sparse.width = DG_MAX(sparse.width, (int)rows[row].count);
  sparse.columns = NEW(int, (size_t)sparse.rows *sparse.width);
  sparse.entries = NEW(double, (size_t)sparse.rows *sparse.width);
  for (int row = 0; row < matrix.rows; row++)
    for (int k = 0; rows[row].count && k < sparse.width; k++) {
      const bool is_padding = k >= rows[row].count;
      sparse.columns[row * sparse.width + k] = rows[row].items[is_padding ? 0 : k].column;
      sparse.entries[row * sparse.width + k] = is_padding ? 0 : rows[row].items[k].entry;
    }
  return sparse;
}
