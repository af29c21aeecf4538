#include "sparse.h"

#include "glue.h"

sparse_matrix sparse_begin(void) {
  sparse_matrix matrix = {0};
  PUSH(matrix.starts, 0);
  return matrix;
}

void sparse_add(sparse_matrix *matrix, int column, double value) {
  if (value == 0) return;
  PUSH(matrix->columns, column);
  PUSH(matrix->values, value);
}

void sparse_end_row(sparse_matrix *matrix) { PUSH(matrix->starts, (int)matrix->columns.count); }

sparse_matrix sparse_from_dense(dg_matrix dense) {
  sparse_matrix matrix = sparse_begin();
  for (int i = 0; i < dense.rows; i++) {
    for (int j = 0; j < dense.columns; j++) sparse_add(&matrix, j, dg_row(dense, i)[j]);
    sparse_end_row(&matrix);
  }
  return matrix;
}

MlirValue build_sparse(const builder *at, op_kind kind, const sparse_matrix *matrix, MlirValue input, MlirValue entries,
                       site onto) {
  const int components = DG_MAX(components_of(input), entries.ptr ? components_of(entries) : 1);
  const named_attribute contents =
      entries.ptr
          ? (named_attribute){"entries", ir_ints(matrix->entries)}
          : (named_attribute){"values", mlirDenseF64ArrayGet(ir_context(), matrix->values.count, matrix->values.items)};
  return ir_build_value(
      at, (op_spec){op_name(kind),
                    entries.ptr ? VALUES(input, entries) : VALUES(input),
                    TYPES(field_type(onto, components)),
                    {{"starts", ir_ints(matrix->starts)}, {"columns", ir_ints(matrix->columns)}, contents}});
}

sparse_matrix sparse_matrix_of(MlirOperation op) {
  sparse_matrix matrix = {ir_as_ints(ir_get(op, "starts")), ir_as_ints(ir_get(op, "columns")),
                          ir_as_ints(ir_get(op, "entries"))};
  const MlirAttribute values = ir_get(op, "values");
  for (intptr_t k = 0; values.ptr && k < mlirDenseArrayGetNumElements(values); k++)
    PUSH(matrix.values, mlirDenseF64ArrayGetElement(values, k));
  return matrix;
}

MlirValue entries_of(MlirOperation op) { return common_of(op); }

static bool are_points_of(int_list points, MlirOperation op, MlirValue field, dg_shape shape) {
  const int count = point_count(op, site_of(field), shape);
  EACH (point, points)
    if (*point < 0 || *point >= count) return false;
  return true;
}

bool sparse_matrix_fits(MlirOperation op) {
  const sparse_matrix matrix = sparse_matrix_of(op);
  const MlirValue entries = entries_of(op);
  const int rows = sparse_row_count(&matrix);
  bool fits = rows > 0 && matrix.starts.items[0] == 0 && matrix.starts.items[rows] == matrix.columns.count &&
              matrix.entries.count == (entries.ptr ? matrix.columns.count : 0) &&
              matrix.values.count == (entries.ptr ? 0 : matrix.columns.count);
  for (int row = 0; row < rows; row++) fits &= sparse_row_length(&matrix, row) >= 0;
  DG_EACH_SHAPE (shape, find_space(op, site_of(ir_result(op, 0)).space)->shapes)
    fits &= rows == point_count(op, site_of(ir_result(op, 0)), shape) &&
            are_points_of(matrix.columns, op, ir_operand(op, 0), shape) &&
            (!entries.ptr || are_points_of(matrix.entries, op, entries, shape));
  return fits;
}
