// The kernels of tables.dg at every pair of some indices, good and bad.
#include "tables.h"
#include "Inputs/arrays.h"

static const double indices[] = {0,  1,  2,   3,     4,   5,    6,     9,        -0.0,      -1,
                                 -2, -5, 0.5, -0.25, 2.5, 1e10, -1e30, INFINITY, -INFINITY, NAN};
enum { KINDS = sizeof indices / sizeof *indices, CELLS = KINDS * KINDS - 1 };

static tables_plan *plan;
static sample i_field, j_field;

static sample new_cells(int components) { return new_sample(tables_space_Cells(plan), 0, components); }

static double index_below(int count, double index) {
  return index >= 0 && index < count && index == floor(index) ? index : NAN;
}
static double square_at(double index) { return pow(index_below(6, index), 2); }

// Where `wanted` is NaN, so must the field be.
static void expect_cell(const sample *y, int64_t cell, const double *wanted) {
  for (int c = 0; c < y->components; c++) {
    const double found = y->values[cell * y->components + c];
    if (isnan(wanted[c]) ? !isnan(found) : !(fabs(found - wanted[c]) <= ROUNDING * (1 + fabs(wanted[c]))))
      FAIL("entry %d at %g, %g is %g, not %g", c, i_field.values[cell], j_field.values[cell], found, wanted[c]);
  }
}

static void check_constants(void) {
  const sample y = new_cells(13);
  EXPECT_OK(tables_constants(plan, i_field.field, j_field.field, y.field));
  EXPECT_OK(dg_field_get(y.field, y.values));
  for (int64_t cell = 0; cell < CELLS; cell++) {
    const double x = i_field.values[cell], i = index_below(3, x), j = index_below(4, j_field.values[cell]);
    expect_cell(&y, cell,
                (double[]){square_at(x), square_at(floor(x) + 1), square_at(floor(x) - 3), square_at(floor(x) + 4),
                           100 * i + 10 * j, 100 * i + 10 * j + 1, 100 * i + 10 * j + 1, 200 + 10 * j,
                           100 * i + 10 * (3 - j) + 1, 4 * i * i, sqrt(index_below(5000, 1000 * x)),
                           j == 0   ? 5
                           : j == 1 ? 2
                           : j == 2 ? 7
                                    : NAN,
                           i == 0 || i == 2});
  }
}

static void check_parameters(void) {
  const sample y = new_cells(4);
  double p[12], q[] = {-1, -2, -3}, one;
  for (int k = 0; k < 12; k++) p[k] = k + 0.5;
  EXPECT_OK(tables_parameters(plan, 2, p, q, i_field.field, j_field.field, y.field, &one));
  EXPECT_OK(dg_field_get(y.field, y.values));
  EXPECT(one == 11.5 + 4 && q[2] == -6);
  for (int64_t cell = 0; cell < CELLS; cell++) {
    const double i = index_below(3, i_field.values[cell]), j = index_below(4, j_field.values[cell]);
    expect_cell(&y, cell, (double[]){4 * i + j + 0.5, 4 + j + 0.5, 4 * (2 - i) + 2.5, -1 - i});
  }
}

static void check_interpolated(void) {
  const sample y = new_cells(2);
  EXPECT_OK(tables_interpolated(plan, i_field.field, y.field));
  EXPECT_OK(dg_field_get(y.field, y.values));
  for (int64_t cell = 0; cell < CELLS; cell++) {
    const double x = i_field.values[cell], row = fmin(floor(fabs(x)), 4);
    if (!(fabs(x) > 100)) expect_cell(&y, cell, (double[]){3 * x + 1, row + (x * x - row * row) / (2 * row + 1)});
  }
}

int main(void) {
  EXPECT_OK(tables_create(CELLS, &plan));
  i_field = new_cells(1), j_field = new_cells(1);
  for (int cell = 0; cell < CELLS; cell++)
    i_field.values[cell] = indices[cell % KINDS], j_field.values[cell] = indices[cell / KINDS];
  stored(i_field), stored(j_field);
  check_constants(), check_parameters(), check_interpolated();
  free_samples();
  tables_destroy(plan);
}
