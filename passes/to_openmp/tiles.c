// A dense pass as a matrix product. A tile of a few rows by a few lines stays in registers while a loop runs along the
// columns, reading the matrix from a table that is packed in the order it is needed.
#include "to_openmp/apply.h"

typedef struct {
  step *s;
  emitter *e;
  const line_group *lines;
  int64_t unit;
  MlirValue target, table; // at the tile's first row
  MlirValue first_line;
  int rows, width; // of the tile
  bool accumulates;
} tile;

// One column: the shorter side of the tile is held in registers, and the longer streams past it.
static void add_column(const tile *t, MlirValue entries, MlirValue inputs, MlirValue *sums) {
  emitter *e = t->e;
  MlirValue *of_row = NEW(MlirValue, t->rows), *of_line = NEW(MlirValue, t->width);
  const bool holds_rows = t->rows <= t->width;
  for (int k = 0; k < t->rows * t->width; k++) {
    const int row = holds_rows ? k % t->rows : k / t->width, line = holds_rows ? k / t->rows : k % t->width;
    if (!of_row[row].ptr) of_row[row] = emit_load_splat(e, entries, row);
    if (!of_line[line].ptr) of_line[line] = emit_load_vector(e, inputs, line);
    MlirValue *sum = &sums[row * t->width + line];
    *sum = emit_multiply_add(e, of_row[row], of_line[line], *sum);
  }
}

static void emit_tile(const tile *t) {
  emitter *e = t->e;
  const line_pass *pass = t->lines->pass;
  const int64_t width = t->lines->width, column_bytes = (int64_t)t->rows * e->machine.real_bytes;
  const MlirValue target = emit_advance(e, t->target, t->first_line, t->unit);
  emit_prefetches(t->s, (double)t->rows * t->width * pass->matrix.columns);
  value_list sums = {0};
  for (int k = 0; k < t->rows * t->width; k++)
    PUSH(sums, t->accumulates ? emit_load_vector(e, target, k / t->width * width + k % t->width) : emit_constant(e, 0));

  for (int port = 0, done = 0; port < pass->sources.count; done += pass->sources.items[port++].length) {
    const MlirValue source = emit_advance(e, t->lines->sources.items[port], t->first_line, t->unit);
    const MlirValue column = begin_loop(e, emit_integer(e, pass->sources.items[port].length), sums);
    sums = carried_values(e);
    add_column(t, emit_advance(e, emit_offset(e, t->table, done * column_bytes), column, column_bytes),
               emit_advance(e, source, column, width * t->unit), sums.items);
    sums = end_region(e, sums);
  }
  for (int k = 0; k < sums.count; k++) emit_store_vector(e, sums.items[k], target, k / t->width * width + k % t->width);
}

static MlirValue emit_packed_rows(emitter *e, dg_matrix matrix, int first_row, int tiles, int rows) {
  LIST(double) packed = {0};
  for (int k = 0; k < tiles; k++)
    for (int j = 0; j < matrix.columns; j++)
      for (int i = 0; i < rows; i++) PUSH(packed, dg_row(matrix, first_row + k * rows + i)[j]);
  return emit_real_table(e, packed.items, packed.count);
}

static int rows_that_fit(int registers, int width) {
  int rows = 1;
  while (rows < 12 && (rows + 1) * width + DG_MIN(rows + 1, width) + 1 <= registers) rows++;
  return rows;
}

// Covers `count` rows with tiles of nearly equal height: first the taller ones, then the rest.
static void emit_rows(tile t, int first_row, int count) {
  emitter *e = t.e;
  const dg_matrix matrix = t.lines->pass->matrix;
  const int all = (int)dg_ceil_div(count, rows_that_fit(e->machine.registers, t.width));
  MlirValue target = t.target;
  for (int is_tall = 1; is_tall >= 0; is_tall--) {
    const int tiles = is_tall ? count % all : all - count % all;
    if (!tiles) continue;
    t.rows = count / all + is_tall;
    const int64_t tile_bytes = t.unit * t.rows * t.lines->width;
    const MlirValue packed = emit_packed_rows(e, matrix, first_row, tiles, t.rows), index = begin_fixed_loop(e, tiles);
    t.target = emit_advance(e, target, index, tile_bytes);
    t.table = emit_advance(e, packed, index, (int64_t)t.rows * matrix.columns * e->machine.real_bytes);
    emit_tile(&t);
    end_void_region(e);
    target = emit_offset(e, target, tiles * tile_bytes);
    first_row += tiles * t.rows;
  }
}

static void emit_line_tiles(step *s, const line_group *lines, int first_line, int tiles, int width) {
  emitter *e = s->e;
  const line_pass *pass = lines->pass;
  tile t = {s, e, lines, vector_bytes(&e->machine), .width = width};
  t.first_line = emit_scaled(e, begin_fixed_loop(e, tiles), width);
  t.first_line = emit_add(e, t.first_line, emit_integer(e, first_line));
  for (int port = 0, row = 0; port < pass->targets.count; row += pass->targets.items[port++].length) {
    t.target = lines->targets.items[port];
    t.accumulates = pass->targets.items[port].accumulates;
    emit_rows(t, row, pass->targets.items[port].length);
  }
  end_void_region(e);
}

void emit_tiled_lines(step *s, const line_group *lines) {
  const int all = lines->width, width = all <= 5 ? all : all % 3 == 0 ? 3 : all % 5 == 0 ? 5 : 4;
  emit_line_tiles(s, lines, 0, all / width, width);
  if (all % width) emit_line_tiles(s, lines, all / width * width, 1, all % width);
}
