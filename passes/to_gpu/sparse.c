// dg.sparse, with a thread for each row. The thread runs along its row's non-zeros in constant tables.
#include "sparse.h"
#include "to_gpu/launch.h"

// Non-zero k of a row is at firsts[row] + k * stride in the tables.
typedef struct {
  int32_t *firsts, *lengths, *columns, *entries;
  double *values;
  int64_t size, stride;
  bool has_equal_rows;
} row_tables;

// Rows are interleaved, so that neighbouring threads read neighbouring words, unless that leaves too many gaps.
static row_tables lay_out(const sparse_matrix *matrix) {
  const int rows = sparse_row_count(matrix);
  int64_t longest = 0;
  for (int row = 0; row < rows; row++) longest = DG_MAX(longest, sparse_row_length(matrix, row));
  const bool interleaves = longest * rows <= 4 * matrix->columns.count + rows;
  const int64_t size = interleaves ? longest * rows : matrix->columns.count;
  const row_tables made = {NEW(int32_t, rows),     NEW(int32_t, rows),
                           NEW(int32_t, size),     NEW(int32_t, size),
                           NEW(double, size),      size,
                           interleaves ? rows : 1, longest * rows == matrix->columns.count};
  for (int row = 0; row < rows; row++) {
    const int start = matrix->starts.items[row];
    made.firsts[row] = interleaves ? row : start;
    made.lengths[row] = sparse_row_length(matrix, row);
    for (int k = 0; k < made.lengths[row]; k++) {
      const int64_t at = made.firsts[row] + k * made.stride;
      made.columns[at] = matrix->columns.items[start + k];
      if (matrix->entries.count)
        made.entries[at] = matrix->entries.items[start + k];
      else
        made.values[at] = matrix->values.items[start + k];
    }
  }
  return made;
}

static MlirValue emit_listed_integer(launch *l, const int32_t *list, int64_t count, MlirValue index) {
  emitter *e = l->e;
  return emit_load_constant(e, e->integer, emit_advance(e, emit_int32_table(e, list, count), index, sizeof *list), 0);
}

// One for each of `count` components; a scalar field serves them all.
static value_list emit_components_at(launch *l, MlirValue value, spot at, int64_t count) {
  const block_field field = emit_block_field(l, value);
  const MlirValue address = emit_point_address(l, field, at);
  value_list components = {0};
  for (int c = 0; c < count; c++)
    PUSH(components, c < components_of(value) ? emit_component(l, field, address, c) : components.items[0]);
  return components;
}

static value_list emit_entries(launch *l, MlirOperation op, const row_tables *tables, spot at, int64_t count) {
  emitter *e = l->e;
  if (entries_of(op).ptr)
    return emit_components_at(
        l, entries_of(op), (spot){at.element, emit_listed_integer(l, tables->entries, tables->size, at.point)}, count);
  const MlirValue values = emit_real_table(e, tables->values, tables->size);
  const MlirValue value = emit_load_constant(e, e->real, emit_advance(e, values, at.point, e->machine.real_bytes), 0);
  value_list entries = {0};
  while (entries.count < count) PUSH(entries, value);
  return entries;
}

value_list emit_sparse_at(launch *l, MlirOperation op, spot at) {
  emitter *e = l->e;
  const sparse_matrix matrix = sparse_matrix_of(op);
  const row_tables tables = lay_out(&matrix);
  const int rows = sparse_row_count(&matrix);
  value_list sums = {0};
  for (int c = 0; c < components_of(ir_result(op, 0)); c++) PUSH(sums, emit_constant(e, 0));
  if (!tables.size) return sums;

  const MlirValue first = tables.stride > 1 ? at.point : emit_listed_integer(l, tables.firsts, rows, at.point);
  const MlirValue length = tables.has_equal_rows ? emit_integer(e, tables.lengths[0])
                                                 : emit_listed_integer(l, tables.lengths, rows, at.point);
  const MlirValue k = begin_loop(e, length, sums), place = emit_add(e, first, emit_scaled(e, k, tables.stride));
  sums = carried_values(e);
  limit_unrolling(e, 2);
  const spot column = {at.element, emit_listed_integer(l, tables.columns, tables.size, place)};
  const value_list inputs = emit_components_at(l, ir_operand(op, 0), column, sums.count),
                   entries = emit_entries(l, op, &tables, (spot){at.element, place}, sums.count);
  for (int c = 0; c < sums.count; c++)
    sums.items[c] = emit_multiply_add(e, entries.items[c], inputs.items[c], sums.items[c]);
  return end_region(e, sums);
}
