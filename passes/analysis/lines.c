#include "analysis/lines.h"

#include <math.h>

#include "analysis/cost.h"

// sum + factor * value, where a NULL sum is zero.
static const term *add_product(formula *in, const term *sum, double factor, const term *value) {
  if (factor == 0) return sum;
  const term *product = term_binary(in, TERM_MUL, term_constant(in, factor), value);
  return sum ? term_binary(in, TERM_ADD, sum, product) : product;
}

static const term *or_zero(formula *in, const term *sum) { return sum ? sum : term_constant(in, 0); }

static term_list multiply_plainly(formula *in, dg_matrix matrix, term_list inputs, term_list start) {
  term_list outputs = {0};
  for (int i = 0; i < matrix.rows; i++) {
    const term *sum = start.items[i];
    for (int j = 0; j < matrix.columns; j++) sum = add_product(in, sum, dg_row(matrix, i)[j], inputs.items[j]);
    PUSH(outputs, or_zero(in, sum));
  }
  return outputs;
}

// Column `second`, read upside down, is `sign` times column `first`. A column may be its own mirror.
typedef struct {
  int first, second;
  double sign;
} mirrored_pair;

typedef LIST(mirrored_pair) pair_list;

static bool mirrors(dg_matrix matrix, mirrored_pair pair, double blur) {
  for (int i = 0; i < matrix.rows; i++)
    if (fabs(dg_row(matrix, matrix.rows - 1 - i)[pair.second] - pair.sign * dg_row(matrix, i)[pair.first]) > blur)
      return false;
  return true;
}

// Empty unless every column has a mirror.
static pair_list pair_columns(dg_matrix matrix) {
  const double blur = 1e-13 * dg_largest_entry(matrix);
  pair_list pairs = {0};
  bool *taken = NEW(bool, matrix.columns);
  for (int j = 0; j < matrix.columns; j++) {
    for (int k = 2 * matrix.columns - 1; k >= 2 * j && !taken[j]; k--) {
      const mirrored_pair pair = {j, k / 2, k % 2 ? 1 : -1};
      if (taken[pair.second] || !mirrors(matrix, pair, blur)) continue;
      taken[j] = taken[pair.second] = true;
      PUSH(pairs, pair);
    }
    if (!taken[j]) return (pair_list){0};
  }
  return pairs;
}

// Half of row i plus (parity 1) or minus (parity -1) its mirror, times the inputs.
static const term *half_row(formula *in, dg_matrix matrix, pair_list pairs, term_list inputs, int i, double parity) {
  const double blur = 1e-14 * dg_largest_entry(matrix);
  const term *sum = NULL;
  EACH (pair, pairs) {
    const double entry =
        (dg_row(matrix, i)[pair->first] + parity * dg_row(matrix, matrix.rows - 1 - i)[pair->first]) / 2;
    const term *folded = inputs.items[pair->first];
    if (pair->second != pair->first)
      folded = term_binary(in, parity * pair->sign > 0 ? TERM_ADD : TERM_SUB, folded, inputs.items[pair->second]);
    if (fabs(entry) > blur) sum = add_product(in, sum, entry, folded);
  }
  return or_zero(in, sum);
}

static term_list multiply_by_halves(formula *in, dg_matrix matrix, pair_list pairs, term_list inputs, term_list start) {
  const term_list outputs = {NEW(const term *, matrix.rows), matrix.rows};
  for (int i = 0, mirror = matrix.rows - 1; i <= mirror; i++, mirror--) {
    const term *even = half_row(in, matrix, pairs, inputs, i, 1), *odd = half_row(in, matrix, pairs, inputs, i, -1);
    outputs.items[i] = add_product(in, start.items[i], 1, term_binary(in, TERM_ADD, even, odd));
    outputs.items[mirror] = add_product(in, start.items[mirror], 1, term_binary(in, TERM_SUB, even, odd));
  }
  return outputs;
}

bool is_unrolled(const line_pass *pass) {
  const int64_t nonzeros = count_nonzeros(pass->matrix), size = (int64_t)pass->matrix.rows * pass->matrix.columns;
  return nonzeros <= 100 ||
         (nonzeros <= 400 && pass->outer * pass->inner > 1 && pass->matrix.rows <= 17 &&
          pair_columns(pass->matrix).count) ||
         (nonzeros <= 2000 && 3 * nonzeros <= size);
}

term_list line_terms(const line_pass *pass) {
  const dg_matrix matrix = pass->matrix;
  formula in = {0};
  term_list inputs = {0}, start = {0};
  for (int j = 0; j < matrix.columns; j++) PUSH(inputs, term_variable(&in, j));
  EACH (target, pass->targets)
    for (int i = 0; i < target->length; i++)
      PUSH(start, target->accumulates ? term_variable(&in, matrix.columns + (int)start.count) : NULL);

  const term_list plain = multiply_plainly(&in, matrix, inputs, start);
  const pair_list pairs = pair_columns(matrix);
  if (!pairs.count) return plain;
  const term_list halved = multiply_by_halves(&in, matrix, pairs, inputs, start);
  return cost_of_terms(halved).issue < cost_of_terms(plain).issue ? halved : plain;
}

static int first_column_of(dg_matrix matrix, int row) {
  int column = 0;
  while (column < matrix.columns && dg_row(matrix, row)[column] == 0) column++;
  return column;
}

int_list order_of_rows(const line_pass *pass) {
  const dg_matrix matrix = pass->matrix;
  int_list order = {0};
  if (pair_columns(matrix).count) {
    for (int k = 0; k < matrix.rows; k++) PUSH(order, k % 2 ? matrix.rows - 1 - k / 2 : k / 2);
    return order;
  }
  int_list *starting_at = NEW(int_list, matrix.columns + 1);
  for (int row = 0; row < matrix.rows; row++) PUSH(starting_at[first_column_of(matrix, row)], row);
  for (int column = 0; column <= matrix.columns; column++)
    EACH (row, starting_at[column]) PUSH(order, *row);
  return order;
}
