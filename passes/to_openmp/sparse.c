// dg.sparse, a whole item at a time: written out in full, or, if that would be too long, as a loop over tables.
#include "sparse.h"
#include "to_openmp/step.h"

enum { MOST_UNROLLED = 2500, WORK_BETWEEN_PREFETCHES = 16 };

// One component of a field, in one pack.
typedef struct {
  MlirValue first;
  int components;
} column_of_points;

typedef struct {
  step *s;
  sparse_matrix matrix;
  column_of_points input, entries, result;
} sparse_product;

static MlirValue add_product(emitter *e, MlirValue sum, MlirValue a, MlirValue b) {
  return sum.ptr ? emit_multiply_add(e, a, b, sum) : emit_binary(e, TERM_MUL, a, b);
}

static void store_row(const sparse_product *self, MlirValue sum, MlirValue row) {
  emitter *e = self->s->e;
  const int64_t stride = (int64_t)self->result.components * vector_bytes(&e->machine);
  const MlirOperation store = emit_store(e, sum, emit_advance(e, self->result.first, row, stride), 0);
  if (self->s->is_streaming) ir_set(store, "nontemporal", ir_flag(true));
}

// Rows that start in the same column tend to read the same inputs, so they are done together. But stores past
// the cache must fill one line before they start the next.
static int_list order_of_rows(const sparse_product *self) {
  const step *s = self->s;
  const sparse_matrix *matrix = &self->matrix;
  const bool keeps_order = s->is_streaming && vector_bytes(&s->e->machine) < CACHE_LINE_BYTES;
  const int columns = point_count(s->op, site_of(ir_operand(s->op, 0)), s->shape);
  int_list *starting_at = NEW(int_list, columns), order = {0};
  for (int row = 0; row < sparse_row_count(matrix); row++)
    PUSH(starting_at[!keeps_order && sparse_row_length(matrix, row) ? matrix->columns.items[matrix->starts.items[row]]
                                                                    : 0],
         row);
  for (int column = 0; column < columns; column++)
    EACH (row, starting_at[column]) PUSH(order, *row);
  return order;
}

static MlirValue load_once(emitter *e, table *loaded, column_of_points field, int point) {
  void **known = TABLE_SLOT(loaded, point);
  if (!*known) *known = (void *)emit_load_vector(e, field.first, (int64_t)point * field.components).ptr;
  return (MlirValue){*known};
}

// Adds the k-th product of each row to its sum, and returns how many rows have one.
static int add_products(const sparse_product *self, int_list rows, int k, MlirValue *sums) {
  emitter *e = self->s->e;
  const sparse_matrix *matrix = &self->matrix;
  table inputs = {0}, entries = {0};
  int added = 0;
  for (int r = 0; r < rows.count; r++) {
    if (k >= sparse_row_length(matrix, rows.items[r])) continue;
    const int at = matrix->starts.items[rows.items[r]] + k;
    const MlirValue input = load_once(e, &inputs, self->input, matrix->columns.items[at]);
    const MlirValue entry = self->entries.first.ptr ? load_once(e, &entries, self->entries, matrix->entries.items[at])
                                                    : emit_constant(e, matrix->values.items[at]);
    sums[r] = add_product(e, sums[r], entry, input);
    added++;
  }
  return added;
}

// Several rows go side by side, so that no sum waits for its last term. Near rows often share an input or an entry.
static void emit_unrolled(const sparse_product *self) {
  step *s = self->s;
  const int_list order = order_of_rows(self);
  const int together = s->e->machine.registers / 2;
  for (int first = 0, work = 0; first < order.count; first += together) {
    const int_list rows = {order.items + first, DG_MIN(together, order.count - first)};
    MlirValue *sums = NEW(MlirValue, rows.count);
    for (int k = 0, added; (added = add_products(self, rows, k, sums)); k++) {
      work += added;
      if (work < WORK_BETWEEN_PREFETCHES) continue;
      emit_prefetches(s, work);
      work = 0;
    }
    for (int r = 0; r < rows.count; r++)
      store_row(self, sums[r].ptr ? sums[r] : emit_constant(s->e, 0), emit_integer(s->e, rows.items[r]));
  }
}

static MlirValue emit_listed_point(emitter *e, column_of_points field, int_list points, MlirValue k) {
  const MlirValue listed = emit_advance(e, emit_int32_table(e, points.items, points.count), k, sizeof(int32_t));
  const int64_t stride = (int64_t)field.components * vector_bytes(&e->machine);
  return emit_load_vector(e, emit_advance(e, field.first, emit_load_int32(e, listed, 0), stride), 0);
}

static void emit_from_tables(const sparse_product *self) {
  emitter *e = self->s->e;
  const sparse_matrix *matrix = &self->matrix;
  const MlirValue row = begin_fixed_loop(e, sparse_row_count(matrix));
  emit_prefetches(self->s, 2.0 * (double)matrix->columns.count / sparse_row_count(matrix));
  const MlirValue starts =
      emit_advance(e, emit_int32_table(e, matrix->starts.items, matrix->starts.count), row, sizeof(int32_t));
  const MlirValue first = emit_load_int32(e, starts, 0), end = emit_load_int32(e, starts, sizeof(int32_t));
  const MlirValue one = emit_integer(e, 1), k = begin_strided_loop(e, first, end, one, VALUES(emit_constant(e, 0)));
  MlirValue entry = {0};
  if (self->entries.first.ptr) {
    entry = emit_listed_point(e, self->entries, matrix->entries, k);
  } else {
    const MlirValue values = emit_real_table(e, matrix->values.items, matrix->values.count);
    entry = emit_load_splat(e, emit_advance(e, values, k, e->machine.real_bytes), 0);
  }
  const MlirValue input = emit_listed_point(e, self->input, matrix->columns, k);
  const MlirValue sum = end_region(e, VALUES(add_product(e, carried_values(e).items[0], entry, input))).items[0];
  store_row(self, sum, row);
  end_void_region(e);
}

void emit_sparse(step *s) {
  sparse_product self = {s, sparse_matrix_of(s->op)};
  const MlirValue fields[] = {ir_result(s->op, 0), ir_operand(s->op, 0), entries_of(s->op)};
  column_of_points *columns[] = {&self.result, &self.input, &self.entries};
  const int count = fields[2].ptr ? 3 : 2;
  per_pack stored[3];
  for (int i = 0; i < count; i++)
    stored[i] = i ? emit_stored_value(s, fields[i]) : emit_stored_result(s, ir_result(s->op, 0));

  const MlirValue pack = begin_packs(s, NOTHING), component = begin_fixed_loop(s->e, components_of(fields[0]));
  for (int i = 0; i < count; i++) {
    const int components = components_of(fields[i]);
    const MlirValue first = emit_pack_entry(s, stored[i], pack);
    *columns[i] = (column_of_points){
        emit_advance(s->e, first, component, components > 1 ? vector_bytes(&s->e->machine) : 0), components};
  }
  (self.matrix.columns.count <= MOST_UNROLLED ? emit_unrolled : emit_from_tables)(&self);
  end_void_region(s->e);
  end_void_region(s->e);
}
