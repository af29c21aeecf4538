// dg.rows: a point's own row of each matrix, from tables of the non-zeros.
#include "matrices/rows.h"
#include "matrices/contraction.h"
#include "to_openmp/inputs.h"

// Along a tensor-product axis a row's columns are evenly spaced, so one table lookup finds them all.
static bool keeps_distance(const sparse_rows *matrix, int a, int b) {
  for (int row = 1; row < matrix->rows; row++) {
    const int *columns = &matrix->columns[row * matrix->width];
    if (columns[b] - columns[a] != matrix->columns[b] - matrix->columns[a]) return false;
  }
  return true;
}

static void add_row(step *s, map_input *input, const sparse_rows *matrix, MlirValue values, MlirValue point) {
  emitter *e = s->e;
  const int components = components_of(input->field), count = matrix->rows * matrix->width;
  const int64_t point_bytes = (int64_t)components * vector_bytes(&e->machine);
  int32_t *offsets = NEW(int32_t, count);
  for (int k = 0; k < count; k++) offsets[k] = (int32_t)(matrix->columns[k] * point_bytes);
  const MlirValue row_offsets =
      emit_advance(e, emit_int32_table(e, offsets, count), point, matrix->width * sizeof *offsets);
  const MlirValue entries = emit_advance(e, emit_real_table(e, matrix->entries, count), point,
                                         (int64_t)matrix->width * e->machine.real_bytes);

  MlirValue anchor = values;
  for (int k = 0, anchored = -1; k < matrix->width; k++) {
    if (anchored < 0 || !keeps_distance(matrix, anchored, k)) {
      anchor = emit_advance(e, values, emit_load_int32(e, row_offsets, k * sizeof *offsets), 1);
      anchored = k;
    }
    const MlirValue entry = emit_load_splat(e, entries, k);
    for (int c = 0; c < components; c++) {
      if (!input->is_used[c]) continue;
      const MlirValue value =
          emit_load_vector(e, anchor, (matrix->columns[k] - matrix->columns[anchored]) * components + c);
      MlirValue *sum = &input->loaded[c];
      *sum = sum->ptr ? emit_multiply_add(e, entry, value, *sum) : emit_binary(e, TERM_MUL, entry, value);
    }
  }
}

void emit_rows_at(step *s, map_input *input, MlirValue point) {
  for (int i = 0; i < input->in_pack.count; i++) {
    const sparse_rows matrix = sparse_rows_of(operator_of(input->view, i, s->shape));
    if (matrix.width) add_row(s, input, &matrix, input->in_pack.items[i], point);
  }
  for (int c = 0; c < components_of(input->field); c++)
    if (!input->loaded[c].ptr) input->loaded[c] = emit_constant(s->e, 0);
}
