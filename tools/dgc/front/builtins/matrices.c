// Products of the tensors at a point, and matrices that are made from them.
#include "builtins/arithmetic.h"
#include "builtins/builtins.h"

static object dot(const call *c) {
  const tensor a = real_argument(c, 0), b = real_argument(c, 1);
  if (!a.shape.rank || !b.shape.rank) return tensor_object(apply_infix(c->work, TOKEN_STAR, a, b));
  if (b.shape.rank > 2) fail_needing(c->arguments[1], c->name, "a scalar, a vector or a matrix here");
  return tensor_object(matrix_product(c->work, c->name, a, b));
}

static object norm(const call *c) {
  tensor value = real_argument(c, 0);
  if (!value.shape.rank) return tensor_object(elementwise(c->work, c->name, single_term, TERM_ABS, &value, 1));
  value.shape = vector_shape(size_of(value.shape));
  const tensor square = matrix_product(c->work, c->name, value, value);
  return tensor_object(elementwise(c->work, c->name, single_term, TERM_SQRT, &square, 1));
}

static object outer(const call *c) {
  const tensor a = real_argument(c, 0), b = real_argument(c, 1);
  const tensor result =
      new_tensor(c->work, join_shapes(c->work, a.shape, b.shape), common_place(a.place, b.place, c->at));
  for (int i = 0, width = size_of(b.shape); i < size_of(a.shape); i++)
    for (int j = 0; j < width; j++) result.terms[i * width + j] = multiply_entries(c->work, a, i, b, j);
  return tensor_object(result);
}

static const term *wedge(workspace *work, tensor a, tensor b, int i, int j) {
  const term *forward = multiply_entries(work, a, i, b, j);
  return term_binary(&work->formula, TERM_SUB, forward, multiply_entries(work, a, j, b, i));
}

static object cross(const call *c) {
  const tensor a = real_argument(c, 0), b = real_argument(c, 1);
  const bool is_plane = same_shape(a.shape, vector_shape(2));
  if (!same_shape(a.shape, b.shape) || !(is_plane || same_shape(a.shape, vector_shape(3))))
    fail(c->at, "'cross' needs two vectors of length 3, or of length 2, but has %s and %s", describe_tensor(a),
         describe_tensor(b));
  const place at = common_place(a.place, b.place, c->at);
  if (is_plane) return tensor_object(scalar_tensor(c->work, wedge(c->work, a, b, 0, 1), at));
  const tensor result = new_tensor(c->work, a.shape, at);
  for (int i = 0; i < 3; i++) result.terms[i] = wedge(c->work, a, b, (i + 1) % 3, (i + 2) % 3);
  return tensor_object(result);
}

static tensor diagonal_matrix(workspace *work, tensor diagonal) {
  const int order = diagonal.shape.extents[0];
  tensor result = filled_tensor(work, add_axis(work, diagonal.shape, order), number_tensor(work, 0));
  result.place = diagonal.place;
  for (int i = 0; i < order; i++) result.terms[i * order + i] = diagonal.terms[i];
  return result;
}

static object eye(const call *c) {
  const shape diagonal = vector_shape(as_integer_in(c->arguments[0], "the size", 0, MAX_ENTRIES));
  return tensor_object(diagonal_matrix(c->work, filled_tensor(c->work, diagonal, number_tensor(c->work, 1))));
}

static tensor vector_or_matrix(const call *c, int index) {
  const tensor value = real_argument(c, index);
  if (value.shape.rank != 1 && value.shape.rank != 2)
    fail_needing(c->arguments[index], c->name, "a vector or a matrix");
  return value;
}

static object diag(const call *c) {
  const tensor value = vector_or_matrix(c, 0);
  if (value.shape.rank == 1) return tensor_object(diagonal_matrix(c->work, value));
  const int width = value.shape.extents[1], count = DG_MIN(value.shape.extents[0], width);
  const tensor result = new_tensor(c->work, vector_shape(count), value.place);
  for (int i = 0; i < count; i++) result.terms[i] = value.terms[i * width + i];
  return tensor_object(result);
}

// A vector counts as one row.
static tensor kronecker(workspace *work, tensor a, tensor b) {
  const int a_rows = a.shape.rank == 2 ? a.shape.extents[0] : 1, a_columns = last_extent(a.shape);
  const int b_rows = b.shape.rank == 2 ? b.shape.extents[0] : 1, b_columns = last_extent(b.shape);
  const shape rows = a.shape.rank + b.shape.rank > 2 ? add_axis(work, SCALAR, (int64_t)a_rows * b_rows) : SCALAR;
  const shape whole = add_axis(work, rows, (int64_t)a_columns * b_columns);
  const tensor result = new_tensor(work, whole, common_place(a.place, b.place, here(work)));
  for (int i = 0; i < size_of(whole); i++) {
    const int row = i / last_extent(whole), column = i % last_extent(whole);
    result.terms[i] = multiply_entries(work, a, row / b_rows * a_columns + column / b_columns, b,
                                       row % b_rows * b_columns + column % b_columns);
  }
  return result;
}

static object kron(const call *c) {
  tensor result = vector_or_matrix(c, 0);
  for (int i = 1; i < c->count; i++) result = kronecker(c->work, result, vector_or_matrix(c, i));
  return tensor_object(result);
}

// clang-format off
const builtin matrix_builtins[] = {
    {"dot", dot, {"a", "b"}, 2, 0},
    {"norm", norm, {"x"}, 1, 0},
    {"outer", outer, {"a", "b"}, 2, 0},
    {"cross", cross, {"a", "b"}, 2, 0},
    {"eye", eye, {"n"}, 1, 0},
    {"diag", diag, {"x"}, 1, 0},
    {"kron", kron, {0}, 1, 0},
    {0},
};
// clang-format on
