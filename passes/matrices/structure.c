#include "matrices/structure.h"

#include <math.h>

#include "matrices/contraction.h"
#include "support/text.h"

// Entries that were saved with 15 digits are products of their factors to this, each relative to itself.
static const double tolerance = 2e-14;

enum { MOST_BLOCKS = 6, MOST_ENTRIES = 1 << 20 };

typedef LIST(dg_matrix) factor_list; // fastest first

// Costs ---------------------------------------------------------------------------------------------------------------

static int64_t size_of(dg_matrix a) { return (int64_t)a.rows * a.columns; }

// Multiplications, loads and stores.
static double cost_of_line(int rows, int columns, int64_t nonzeros) {
  const int64_t size = (int64_t)rows * columns;
  return (double)(is_sparse_enough((double)nonzeros, (double)size) ? nonzeros : size) + rows + columns;
}

static double cost_of(dg_operator matrix) {
  const contraction plan = plan_operators(&matrix, 1);
  double cost = 0;
  EACH (pass, plan.passes)
    cost +=
        cost_of_line(pass->matrix.rows, pass->matrix.columns, count_nonzeros(pass->matrix)) * pass->outer * pass->inner;
  return cost;
}

static dg_operator operator_from(factor_list factors) {
  dg_block *block = NEW(dg_block, 1);
  EACH (factor, factors) block->factors[block->factor_count++] = *factor;
  return (dg_operator){dg_block_rows(block), dg_block_columns(block), 1, block};
}

// Factors -------------------------------------------------------------------------------------------------------------

static dg_matrix part_of(dg_matrix a, int row, int column, int rows, int columns) {
  const dg_matrix part = dg_zeros(&compiler_arena, rows, columns);
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) dg_row(part, i)[j] = dg_row(a, row + i)[column + j];
  return part;
}

// A matrix seen as a grid of tiles. It is a Kronecker product if each tile is a multiple of the one with the pivot.
typedef struct {
  dg_matrix whole;
  int pivot_row, pivot_column;
  int rows, columns; // of a tile
} tiling;

static double in_pivot_tile(const tiling *t, int i, int j) {
  return dg_row(t->whole, t->pivot_row / t->rows * t->rows + i)[t->pivot_column / t->columns * t->columns + j] /
         dg_row(t->whole, t->pivot_row)[t->pivot_column];
}

static double scale_of_tile(const tiling *t, int i, int j) {
  return dg_row(t->whole, i * t->rows + t->pivot_row % t->rows)[j * t->columns + t->pivot_column % t->columns];
}

static bool is_product(const tiling *t) {
  for (int i = 0; i < t->whole.rows; i++)
    for (int j = 0; j < t->whole.columns; j++) {
      const double entry = dg_row(t->whole, i)[j], product = scale_of_tile(t, i / t->rows, j / t->columns) *
                                                             in_pivot_tile(t, i % t->rows, j % t->columns);
      if (fabs(entry - product) > tolerance * fabs(entry)) return false;
    }
  return true;
}

static dg_matrix tabulate(const tiling *t, int rows, int columns, double (*entry)(const tiling *t, int i, int j)) {
  const dg_matrix made = dg_zeros(&compiler_arena, rows, columns);
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) dg_row(made, i)[j] = entry(t, i, j);
  return made;
}

// Sets the smallest tile that makes the matrix a product. False if there is none.
static bool find_tiling(tiling *best) {
  const dg_matrix a = best->whole;
  const double largest = dg_largest_entry(a);
  int64_t pivot = 0;
  while (fabs(a.entries[pivot]) < largest) pivot++;
  *best = (tiling){a, (int)(pivot / a.columns), (int)(pivot % a.columns), a.rows, a.columns};
  tiling t = *best;
  for (t.rows = 1; largest > 0 && t.rows <= a.rows; t.rows++)
    for (t.columns = 1; a.rows % t.rows == 0 && t.rows * t.columns < best->rows * best->columns; t.columns++)
      if (a.columns % t.columns == 0 && t.rows * t.columns > 1 && is_product(&t)) *best = t;
  return best->rows < a.rows || best->columns < a.columns;
}

static void add_prime_factors(factor_list *factors, dg_matrix a) {
  tiling t = {a};
  while (find_tiling(&t)) {
    PUSH(*factors, tabulate(&t, t.rows, t.columns, in_pivot_tile));
    t.whole = tabulate(&t, t.whole.rows / t.rows, t.whole.columns / t.columns, scale_of_tile);
  }
  PUSH(*factors, t.whole);
}

static bool is_scaled_identity(dg_matrix a) {
  bool holds = a.rows == a.columns && count_nonzeros(a) == a.rows;
  for (int i = 0; holds && i < a.rows; i++) holds = dg_row(a, i)[i] == a.entries[0] && a.entries[0] != 0;
  return holds;
}

// A multiple of the identity hands its scale to a factor that costs work already.
static void free_identities(factor_list factors) {
  dg_matrix *bearer = factors.items;
  EACH (factor, factors)
    if (!is_scaled_identity(*factor)) bearer = factor;
  EACH (factor, factors) {
    if (factor == bearer || !is_scaled_identity(*factor)) continue;
    *bearer = dg_scaled(&compiler_arena, factor->entries[0], *bearer);
    *factor = dg_identity(&compiler_arena, factor->rows);
  }
}

static factor_list with_pair_merged(factor_list factors, int first) {
  factor_list merged = {0};
  for (int f = 0; f < factors.count; f++) {
    const dg_matrix *own = &factors.items[f];
    if (f != first + 1) PUSH(merged, f == first ? dg_kronecker(&compiler_arena, own[1], own[0]) : *own);
  }
  return merged;
}

// Identities go first, since merging them costs nothing.
static int cheapest_pair(factor_list factors) {
  int best = 0;
  double least = INFINITY;
  for (int f = 0; f + 1 < factors.count; f++) {
    const dg_matrix *own = &factors.items[f];
    const double size = (double)size_of(own[0]) * (double)size_of(own[1]),
                 price = dg_is_identity(own[0]) && dg_is_identity(own[1]) && size <= MOST_ENTRIES ? -1 / size : size;
    if (price < least) best = f, least = price;
  }
  return best;
}

// Small factors may save less than their extra passes cost.
static dg_operator cheapest_grouping(factor_list factors) {
  while (factors.count > DG_MAX_BLOCK_FACTORS) factors = with_pair_merged(factors, cheapest_pair(factors));
  for (int f = 0; f + 1 < factors.count; f++) {
    if ((double)size_of(factors.items[f]) * (double)size_of(factors.items[f + 1]) > MOST_ENTRIES) continue;
    const factor_list merged = with_pair_merged(factors, f);
    if (dg_is_identity(merged.items[f]) || cost_of(operator_from(merged)) < cost_of(operator_from(factors)))
      return cheapest_grouping(merged);
  }
  return operator_from(factors);
}

static dg_operator factorised(const dg_block *block) {
  factor_list factors = {0};
  for (int f = 0; f < block->factor_count; f++) add_prime_factors(&factors, block->factors[f]);
  free_identities(factors);
  return cheapest_grouping(factors);
}

// Blocks --------------------------------------------------------------------------------------------------------------

// As for a gradient whose directions are stacked, or its transpose.
static dg_operator cut_into_blocks(dg_matrix a, int down, int across) {
  const int rows = a.rows / down, columns = a.columns / across;
  dg_operator cut = {a.rows, a.columns, .blocks = NEW(dg_block, (size_t)down * across)};
  for (int row = 0; row < a.rows; row += rows)
    for (int column = 0; column < a.columns; column += columns) {
      dg_block *own = &cut.blocks[cut.block_count++];
      *own = factorised(&(dg_block){0, 0, 1, {part_of(a, row, column, rows, columns)}}).blocks[0];
      own->row = row, own->column = column;
    }
  return cut;
}

dg_operator find_structure(dg_operator given) {
  dg_operator best = factorised(given.blocks);
  const dg_matrix whole = given.blocks->factors[0];
  for (int parts = 2; given.blocks->factor_count == 1 && parts <= MOST_BLOCKS; parts++)
    for (int is_down = 0; is_down < 2; is_down++) {
      if ((is_down ? whole.rows : whole.columns) % parts) continue;
      const dg_operator cut = cut_into_blocks(whole, is_down ? parts : 1, is_down ? 1 : parts);
      if (cost_of(cut) < 0.75 * cost_of(best)) best = cut;
    }
  return best;
}

bool is_cheaper_as_sparse(dg_operator structured) {
  double nonzeros = 0;
  int passes = 0;
  for (const dg_block *block = structured.blocks; block < structured.blocks + structured.block_count; block++) {
    double own = 1;
    for (int f = 0; f < block->factor_count; f++) {
      own *= (double)count_nonzeros(block->factors[f]);
      passes += !dg_is_identity(block->factors[f]);
    }
    nonzeros += own;
  }
  const double size = (double)structured.rows * structured.columns;
  const bool has_lines = structured.block_count == 1 && structured.blocks->factor_count > 1 && passes <= 1;
  return !has_lines && is_sparse_enough(nonzeros, size) && size <= MOST_ENTRIES &&
         nonzeros + structured.rows + structured.columns <= cost_of(structured);
}

const char *describe_structure(dg_operator structured) {
  const dg_block *block = structured.blocks;
  if (structured.block_count > 1) return format("%d blocks, each factor by factor", structured.block_count);
  if (block->factor_count == 1) return "a dense matrix";
  string_list sizes = {0};
  for (int f = block->factor_count - 1; f >= 0; f--) {
    const dg_matrix a = block->factors[f];
    PUSH(sizes, dg_is_identity(a) ? format("eye(%d)", a.rows) : format("%dx%d", a.rows, a.columns));
  }
  return format("a Kronecker product of %s", join_words(sizes));
}
