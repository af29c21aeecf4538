#include "matrices/legendre.h"

#include <math.h>

#include "element/points.h"

// One axis ------------------------------------------------------------------------------------------------------------

static bool has_axis(cell_part part, int axis) {
  return axis >= part.first_axis && axis < part.first_axis + part.space->basis.dim;
}

static bool has_points_along(cell_part part, int axis) { return has_axis(part, axis) && part.space->axis_points; }

static dg_rule gauss_rule(int points) { return dg_line_rule(&compiler_arena, DG_GAUSS, points - 1); }

// [point][exponent], or the identity if the part has those very points, or a column of ones if it lacks the axis.
static dg_matrix values_at(cell_part part, int axis, dg_rule rule) {
  if (has_points_along(part, axis)) return dg_identity(&compiler_arena, rule.points.rows);
  const bool is_constant = !has_axis(part, axis);
  const dg_matrix values = dg_zeros(&compiler_arena, rule.points.rows, is_constant ? 1 : part.space->basis.order + 1);
  for (int q = 0; q < values.rows; q++) {
    double previous = 0, current = 1;
    for (int e = 0; e < values.columns; e++) {
      dg_row(values, q)[e] = is_constant ? 1 : sqrt(e + 0.5) * current;
      const double next = ((2 * e + 1) * rule.points.entries[q] * current - e * previous) / (e + 1);
      previous = current, current = next;
    }
  }
  return values;
}

// The terms are of order one, so a sum this small is a zero that rounding has blurred.
static dg_matrix with_exact_zeros(dg_matrix a) {
  for (int i = 0; i < a.rows * a.columns; i++)
    if (fabs(a.entries[i]) < 1e-14) a.entries[i] = 0;
  return a;
}

// A rule of n points determines only the first n modes. It would take those for the higher ones, which get zero.
static dg_matrix along_axis(cell_part from, cell_part onto, int axis, dg_rule rule, int power) {
  const dg_matrix values = values_at(from, axis, rule);
  if (has_points_along(onto, axis)) return with_exact_zeros(values);
  const dg_matrix tests = dg_transpose(&compiler_arena, values_at(onto, axis, rule));
  for (int e = 0; e < tests.rows; e++)
    for (int q = 0; q < tests.columns; q++)
      dg_row(tests, e)[q] *= e < rule.points.rows ? rule.weights.entries[q] * pow(rule.points.entries[q], power) : 0;
  return with_exact_zeros(dg_product(&compiler_arena, tests, values));
}

// Whole cells ---------------------------------------------------------------------------------------------------------

static cell_part part_of_cell(const space_info *space, const space_info *whole) {
  return (cell_part){space, first_axis_in(space, whole)};
}

axis_product transfer_between(const space_info *from, const space_info *onto, const space_info *whole) {
  const int points = DG_MAX(from->axis_points, onto->axis_points);
  axis_product made = {part_of_cell(from, whole), part_of_cell(onto, whole), whole->basis.dim};
  for (int axis = 0; axis < made.dim; axis++) {
    const bool has_points = has_points_along(made.from, axis) || has_points_along(made.onto, axis);
    made.along[axis] =
        along_axis(made.from, made.onto, axis, gauss_rule(has_points ? points : HIGHEST_MODAL_ORDER + 1), 0);
  }
  return made;
}

axis_product moment_between(const space_info *from, const space_info *onto, const space_info *rule,
                            exponents monomial) {
  axis_product made = {part_of_cell(from, rule), part_of_cell(onto, rule), rule->basis.dim};
  for (int axis = 0; axis < made.dim; axis++)
    made.along[axis] = along_axis(made.from, made.onto, axis, gauss_rule(rule->axis_points), monomial.along[axis]);
  return made;
}

typedef struct {
  int along[MOST_MODAL_AXES];
} axis_indices;

// For each mode or point, its row or column in the matrix of each axis of the whole.
static axis_indices *indices_of(cell_part part, int count) {
  const space_info *space = part.space;
  const mode_list modes = is_modal(space) ? modes_of(space->basis) : (mode_list){0};
  axis_indices *indices = NEW(axis_indices, count);
  for (int k = 0; k < count; k++)
    for (int axis = 0, rest = k; axis < space->basis.dim; axis++, rest /= DG_MAX(space->axis_points, 1))
      indices[k].along[part.first_axis + axis] =
          modes.count ? modes.items[k].along[axis] : rest % DG_MAX(space->axis_points, 1);
  return indices;
}

sparse_matrix multiplied_out(const axis_product *matrix) {
  const int rows = DG_MAX(matrix->onto.space->points, 1), columns = DG_MAX(matrix->from.space->points, 1);
  const axis_indices *of_row = indices_of(matrix->onto, rows), *of_column = indices_of(matrix->from, columns);
  sparse_matrix whole = sparse_begin();
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < columns; j++) {
      double entry = 1;
      for (int axis = 0; axis < matrix->dim && entry != 0; axis++)
        entry *= dg_row(matrix->along[axis], of_row[i].along[axis])[of_column[j].along[axis]];
      sparse_add(&whole, j, entry);
    }
    sparse_end_row(&whole);
  }
  return whole;
}

// Products ------------------------------------------------------------------------------------------------------------

enum { EXPONENTS = HIGHEST_MODAL_ORDER + 1 };

// The integral of three normalised Legendre polynomials, by Adams's formula.
static double triple_integral(int a, int b, int c) {
  static const double central_binomials[] = {1, 2, 6, 20, 70};
  _Static_assert(3 * HIGHEST_MODAL_ORDER / 2 < DG_COUNT(central_binomials), "a higher order needs more of them");
  const int half = (a + b + c) / 2;
  if ((a + b + c) % 2 || a > half || b > half || c > half) return 0;
  return sqrt((a + 0.5) * (b + 0.5) * (c + 0.5)) * 2 * central_binomials[half - a] * central_binomials[half - b] *
         central_binomials[half - c] / ((2 * half + 1) * central_binomials[half]);
}

typedef struct {
  cell_part weight;
  mode_list weight_modes;
  double triples[EXPONENTS][EXPONENTS][EXPONENTS];
  table entry_of_pair; // one more than the entry's number, and 0 for one that is zero
  sparse_matrix entries;
} tensor_maker;

// An entry depends only on the two exponents along each of the weight's axes, in either order.
typedef struct {
  exponents lower, higher;
} mode_pair;

static int add_entry(tensor_maker *self, mode_pair pair) {
  const int64_t before = self->entries.columns.count;
  for (int i = 0; i < self->weight_modes.count; i++) {
    double value = 1;
    for (int axis = 0; axis < self->weight.space->basis.dim && value != 0; axis++)
      value *= self->triples[pair.lower.along[axis]][pair.higher.along[axis]][self->weight_modes.items[i].along[axis]];
    sparse_add(&self->entries, i, value);
  }
  if (self->entries.columns.count == before) return -1;
  sparse_end_row(&self->entries);
  return sparse_row_count(&self->entries) - 1;
}

// -1 if it is zero whatever the weight. Along the other axes the modes are orthonormal.
static int entry_between(tensor_maker *self, exponents row, exponents column) {
  mode_pair pair = {0};
  for (int axis = 0; axis < MOST_MODAL_AXES; axis++) {
    if (!has_axis(self->weight, axis) && row.along[axis] != column.along[axis]) return -1;
    if (!has_axis(self->weight, axis)) continue;
    pair.lower.along[axis - self->weight.first_axis] = DG_MIN(row.along[axis], column.along[axis]);
    pair.higher.along[axis - self->weight.first_axis] = DG_MAX(row.along[axis], column.along[axis]);
  }
  void **known = TABLE_SLOT(&self->entry_of_pair, pair);
  if (!*known) *known = boxed(add_entry(self, pair) + 1);
  return (int)unboxed(*known) - 1;
}

product_tensor tensor_of_product(const space_info *field, const space_info *weight) {
  tensor_maker self = {part_of_cell(weight, field), modes_of(weight->basis), .entries = sparse_begin()};
  for (int a = 0; a < EXPONENTS; a++)
    for (int b = 0; b < EXPONENTS; b++)
      for (int c = 0; c < EXPONENTS; c++) self.triples[a][b][c] = triple_integral(a, b, c);
  const mode_list modes = modes_of(field->basis);
  sparse_matrix pattern = sparse_begin();
  EACH (row, modes) {
    for (int j = 0; j < modes.count; j++) {
      const int entry = entry_between(&self, *row, modes.items[j]);
      if (entry < 0) continue;
      PUSH(pattern.columns, j);
      PUSH(pattern.entries, entry);
    }
    sparse_end_row(&pattern);
  }
  return (product_tensor){self.entries, pattern};
}
