// A dense pass as a matrix product. A tile of a few rows by a few lines stays in registers while a loop runs along the
// columns, reading the matrix from a table that is packed in the order it is needed.
#include "to_loops/lines.h"

typedef struct {
  emitter *e;
  const line_group *lines;
  real_ref target; // the tile's first row and line
  MlirValue table, first_entry;
  subscript first_line;
  int rows, width; // of the tile
  bool accumulates;
} tile;

// One column: the shorter side of the tile is held in registers, and the longer streams past it.
static void add_column(const tile *t, subscript entries, real_ref inputs, MlirValue *sums) {
  emitter *e = t->e;
  MlirValue *of_row = NEW(MlirValue, t->rows), *of_line = NEW(MlirValue, t->width);
  const bool holds_rows = t->rows <= t->width;
  for (int k = 0; k < t->rows * t->width; k++) {
    const int row = holds_rows ? k % t->rows : k / t->width, line = holds_rows ? k / t->rows : k % t->width;
    real_ref input = inputs;
    input.component.offset += line;
    if (!of_row[row].ptr) of_row[row] = build_entry(&e->at, t->table, entries.variable, entries.offset + row);
    if (!of_line[line].ptr) of_line[line] = build_load(&e->at, input);
    MlirValue *sum = &sums[row * t->width + line];
    *sum = emit_multiply_add(e, of_row[row], of_line[line], *sum);
  }
}

static real_ref place_of_sum(const tile *t, int k) {
  real_ref place = t->target;
  place.component.offset += k / t->width * t->lines->width + k % t->width;
  return place;
}

static void emit_tile(const tile *t) {
  emitter *e = t->e;
  const line_pass *pass = t->lines->pass;
  emit_pace(e, (double)t->rows * t->width * pass->matrix.columns);
  value_list sums = {0};
  for (int k = 0; k < t->rows * t->width; k++)
    PUSH(sums, t->accumulates ? build_load(&e->at, place_of_sum(t, k)) : emit_constant(e, 0));

  for (int port = 0, done = 0; port < pass->sources.count; done += pass->sources.items[port++].length) {
    const MlirValue column = begin_loop(e, emit_integer(e, pass->sources.items[port].length), sums);
    sums = carried_values(e);
    real_ref inputs = t->lines->sources.items[port];
    inputs.component = plus_scaled(e, t->first_line, (subscript){column}, t->lines->width);
    add_column(t, plus_scaled(e, (subscript){t->first_entry}, (subscript){column, done}, t->rows), inputs, sums.items);
    sums = end_region(e, sums);
  }
  for (int k = 0; k < sums.count; k++) build_store(&e->at, sums.items[k], place_of_sum(t, k), false);
}

static MlirValue emit_packed_rows(emitter *e, dg_matrix matrix, int first_row, int tiles, int rows) {
  LIST(double) packed = {0};
  for (int k = 0; k < tiles; k++)
    for (int j = 0; j < matrix.columns; j++)
      for (int i = 0; i < rows; i++) PUSH(packed, dg_row(matrix, first_row + k * rows + i)[j]);
  return build_real_table(&e->at, packed.items, packed.count, false);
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
  subscript first = t.first_line;
  for (int is_tall = 1; is_tall >= 0; is_tall--) {
    const int tiles = is_tall ? count % all : all - count % all;
    if (!tiles) continue;
    t.rows = count / all + is_tall;
    t.table = emit_packed_rows(e, matrix, first_row, tiles, t.rows);
    const MlirValue index = begin_forall(e, (forall_range){tiles});
    t.target.component = plus_scaled(e, first, (subscript){index}, (int64_t)t.rows * t.lines->width);
    t.first_entry = emit_scaled(e, index, (int64_t)t.rows * matrix.columns);
    emit_tile(&t);
    end_forall(e);
    first.offset += (int64_t)tiles * t.rows * t.lines->width;
    first_row += tiles * t.rows;
  }
}

static void emit_line_tiles(emitter *e, const line_group *lines, int first_line, int tiles, int width) {
  const line_pass *pass = lines->pass;
  tile t = {e, lines, .first_line = {emit_scaled(e, begin_forall(e, (forall_range){tiles}), width), first_line},
            .width = width};
  for (int port = 0, row = 0; port < pass->targets.count; row += pass->targets.items[port++].length) {
    t.target = lines->targets.items[port];
    t.accumulates = pass->targets.items[port].accumulates;
    emit_rows(t, row, pass->targets.items[port].length);
  }
  end_forall(e);
}

void write_tiles(emitter *e, const line_group *lines) {
  const int all = lines->width, width = all <= 5 ? all : all % 3 == 0 ? 3 : all % 5 == 0 ? 5 : 4;
  emit_line_tiles(e, lines, 0, all / width, width);
  if (all % width) emit_line_tiles(e, lines, all / width * width, 1, all % width);
}
