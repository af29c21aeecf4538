// dg.sparse: a row at a time, along its non-zeros in tables; or a whole item at once, with every product written out.
#include "sparse.h"
#include "analysis/parameters.h"
#include "to_loops/writer.h"

// A component at a point. A scalar operand serves every component.
static MlirValue load_operand(writer *w, MlirValue operand, subscript point, subscript component) {
  return build_load(&w->e->at,
                    (real_ref){field_for(w, operand), point, components_of(operand) > 1 ? component : (subscript){0}});
}

// By rows -------------------------------------------------------------------------------------------------------------

// Non-zero k of a row is at firsts[row] + k * stride in the tables.
typedef struct {
  int32_t *firsts, *lengths, *columns, *entries;
  double *values;
  int64_t size, stride;
  bool has_equal_rows;
} row_tables;

// On a GPU rows are interleaved, so that neighbouring threads read neighbouring words, unless that leaves too many
// gaps.
static row_tables lay_out(const sparse_matrix *matrix, bool is_for_threads) {
  const int rows = sparse_row_count(matrix);
  int64_t longest = 0;
  for (int row = 0; row < rows; row++) longest = DG_MAX(longest, sparse_row_length(matrix, row));
  const bool interleaves = is_for_threads && longest * rows <= 4 * matrix->columns.count + rows;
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

static MlirValue emit_listed(emitter *e, const int32_t *list, int64_t count, MlirValue index) {
  return build_entry(&e->at, build_index_table(&e->at, list, count), index, 0);
}

static void add_nonzero(writer *w, MlirOperation op, const row_tables *tables, MlirValue place, value_list sums) {
  emitter *e = w->e;
  const MlirValue holder = entries_of(op), column = emit_listed(e, tables->columns, tables->size, place);
  const MlirValue listed =
      holder.ptr ? emit_listed(e, tables->entries, tables->size, place)
                 : build_entry(&e->at, build_real_table(&e->at, tables->values, tables->size, false), place, 0);
  for (int c = 0; c < sums.count; c++) {
    const subscript component = {.offset = c};
    const MlirValue entry = holder.ptr ? load_operand(w, holder, (subscript){listed}, component) : listed;
    sums.items[c] =
        emit_multiply_add(e, entry, load_operand(w, ir_operand(op, 0), (subscript){column}, component), sums.items[c]);
  }
}

value_list emit_sparse_row(writer *w, MlirOperation op, MlirValue row) {
  emitter *e = w->e;
  const sparse_matrix matrix = sparse_matrix_of(op);
  const row_tables tables = lay_out(&matrix, is_on_device(e));
  const int rows = sparse_row_count(&matrix);
  value_list sums = {0};
  for (int c = 0; c < components_of(ir_result(op, 0)); c++) PUSH(sums, emit_constant(e, 0));
  if (!tables.size) return sums;

  emit_pace(e, 2.0 * (double)(matrix.columns.count * sums.count) / rows);
  const MlirValue first = tables.stride > 1 ? row : emit_listed(e, tables.firsts, rows, row);
  const MlirValue length =
      tables.has_equal_rows ? emit_integer(e, tables.lengths[0]) : emit_listed(e, tables.lengths, rows, row);
  const MlirValue k = begin_loop(e, length, sums);
  sums = carried_values(e);
  limit_unrolling(e, 2);
  add_nonzero(w, op, &tables, emit_add(e, first, emit_scaled(e, k, tables.stride)), sums);
  return end_region(e, sums);
}

// Written out ---------------------------------------------------------------------------------------------------------

enum { MOST_UNROLLED = 2500, WORK_BETWEEN_PREFETCHES = 16 };

bool is_short_sparse(MlirOperation op) { return sparse_matrix_of(op).columns.count <= MOST_UNROLLED; }

typedef struct {
  writer *w;
  MlirOperation op;
  sparse_matrix matrix;
  subscript component;
  bool is_streamed;
} sparse_product;

// Rows that start in the same column tend to read the same inputs, so they are done together.
static int_list order_of_rows(const sparse_product *self, bool keeps_order) {
  const sparse_matrix *matrix = &self->matrix;
  const int columns = point_count(self->op, site_of(ir_operand(self->op, 0)), self->w->shape);
  int_list *starting_at = NEW(int_list, columns), order = {0};
  for (int row = 0; row < sparse_row_count(matrix); row++)
    PUSH(starting_at[!keeps_order && sparse_row_length(matrix, row) ? matrix->columns.items[matrix->starts.items[row]]
                                                                    : 0],
         row);
  for (int column = 0; column < columns; column++)
    EACH (row, starting_at[column]) PUSH(order, *row);
  return order;
}

static MlirValue load_once(const sparse_product *self, table *loaded, MlirValue operand, int point) {
  void **known = TABLE_SLOT(loaded, point);
  if (!*known) *known = (void *)load_operand(self->w, operand, (subscript){.offset = point}, self->component).ptr;
  return (MlirValue){*known};
}

// Adds the k-th product of each row to its sum, and returns how many rows have one.
static int add_products(const sparse_product *self, int_list rows, int k, MlirValue *sums) {
  emitter *e = self->w->e;
  const sparse_matrix *matrix = &self->matrix;
  table inputs = {0}, entries = {0};
  int added = 0;
  for (int r = 0; r < rows.count; r++) {
    if (k >= sparse_row_length(matrix, rows.items[r])) continue;
    const int at = matrix->starts.items[rows.items[r]] + k;
    const MlirValue input = load_once(self, &inputs, ir_operand(self->op, 0), matrix->columns.items[at]);
    const MlirValue entry = matrix->entries.count
                                ? load_once(self, &entries, entries_of(self->op), matrix->entries.items[at])
                                : emit_constant(e, matrix->values.items[at]);
    sums[r] = sums[r].ptr ? emit_multiply_add(e, entry, input, sums[r]) : emit_binary(e, TERM_MUL, entry, input);
    added++;
  }
  return added;
}

// Several rows go side by side, so that no sum waits for its last term. Near rows often share an input or an entry.
static void emit_rows(const sparse_product *self, int_list order) {
  emitter *e = self->w->e;
  const MlirValue result = field_for(self->w, ir_result(self->op, 0));
  const int together = e->machine.registers / 2;
  for (int first = 0, work = 0; first < order.count; first += together) {
    const int_list rows = {order.items + first, DG_MIN(together, order.count - first)};
    MlirValue *sums = NEW(MlirValue, rows.count);
    for (int k = 0, added; (added = add_products(self, rows, k, sums)); k++) {
      work += added;
      if (work < WORK_BETWEEN_PREFETCHES) continue;
      emit_pace(e, work);
      work = 0;
    }
    for (int r = 0; r < rows.count; r++)
      build_store(&e->at, sums[r].ptr ? sums[r] : emit_constant(e, 0),
                  (real_ref){result, {.offset = rows.items[r]}, self->component}, self->is_streamed);
  }
}

// Stores past the cache must fill one line before they start the next.
void write_whole_sparse(writer *w, MlirOperation op) {
  emitter *e = w->e;
  const MlirValue result = ir_result(op, 0);
  const sparse_product self = {w,
                               op,
                               sparse_matrix_of(op),
                               {begin_forall(e, (forall_range){components_of(result)})},
                               is_streamed_result(result)};
  const bool may_keep_order = self.is_streamed && vector_bytes(&e->machine) < CACHE_LINE_BYTES;
  if (may_keep_order) {
    begin_if(e, build_whether(&e->at, IS_STREAMING), NO_TYPES);
    emit_rows(&self, order_of_rows(&self, true));
    begin_else(e, NOTHING);
  }
  emit_rows(&self, order_of_rows(&self, false));
  if (may_keep_order) end_void_region(e);
  end_forall(e);
}
