// Checks bases.dg against sums over Gauss points, with the basis evaluated from its definition.
// Arguments: CD, VD, P, the basis, the cells in x and in v, and the tolerance.
#include "bases.h"

#include "Inputs/samples.h"
#include "element/points.h"

enum { AXES = 6 };

static int conf_dim, dim, order, is_tensor, conf_cells, vel_cells;
static double tolerance;

// Bases ---------------------------------------------------------------------------------------------------------------

typedef struct {
  int degree, largest, backwards[AXES]; // in the order of sorting
} mode;

static int compare_modes(const void *a, const void *b) {
  const int *x = a, *y = b;
  for (int i = 0; i < 2 + AXES; i++)
    if (x[i] != y[i]) return x[i] - y[i];
  return 0;
}

static double legendre(int degree, double z) {
  return sqrt(degree + 0.5) * (double[]){1, z, (3 * z * z - 1) / 2, (5 * z * z - 3) * z / 2}[degree];
}

// [point][mode], of the basis on some of the axes.
static dg_matrix tabulate(dg_matrix points, int first_axis, int axes) {
  mode *modes = DG_NEW(&sample_arena, mode, 1 << 2 * axes);
  int count = 0;
  for (int digits = 0; digits < 1 << 2 * axes; digits++) {
    mode next = {0};
    int superlinear = 0;
    for (int axis = 0; axis < axes; axis++) {
      const int e = next.backwards[AXES - 1 - axis] = digits >> 2 * axis & 3;
      next.degree += e, next.largest = DG_MAX(next.largest, e), superlinear += e > 1 ? e : 0;
    }
    if ((is_tensor ? next.largest : superlinear) <= order) modes[count++] = next;
  }
  qsort(modes, count, sizeof *modes, compare_modes);
  const dg_matrix values = dg_zeros(&sample_arena, points.rows, count);
  for (int q = 0; q < points.rows; q++)
    for (int k = 0; k < count; k++) {
      dg_row(values, q)[k] = 1;
      for (int axis = 0; axis < axes; axis++)
        dg_row(values, q)[k] *= legendre(modes[k].backwards[AXES - 1 - axis], dg_row(points, q)[first_axis + axis]);
    }
  return values;
}

typedef struct {
  int count;
  dg_matrix points, weights, x, u, z;
} rule;

static rule gauss_rule(int side) {
  const dg_rule line = dg_line_rule(&sample_arena, DG_GAUSS, side - 1);
  rule made = {.points = line.points, .weights = line.weights};
  for (int axis = 1; axis < dim; axis++) {
    made.points = dg_product_points(&sample_arena, made.points, line.points);
    made.weights = dg_kronecker(&sample_arena, line.weights, made.weights);
  }
  made.count = made.points.rows;
  made.x = tabulate(made.points, 0, conf_dim);
  made.u = tabulate(made.points, conf_dim, dim - conf_dim);
  made.z = tabulate(made.points, 0, dim);
  return made;
}

static double value_at(dg_matrix basis, int q, sample field, int cell, int component) {
  double value = 0;
  for (int k = 0; k < basis.columns; k++)
    value += dg_row(basis, q)[k] * field.values[(cell * basis.columns + k) * field.components + component];
  return value;
}

// Takes one point's part of a projection out of a field, which is right if nothing is left in the end.
static void take_away(const rule *by, dg_matrix basis, int q, double value, sample field, int cell, int component) {
  for (int k = 0; k < basis.columns; k++)
    field.values[(cell * basis.columns + k) * field.components + component] -=
        by->weights.entries[q] * dg_row(basis, q)[k] * value;
}

// Checks --------------------------------------------------------------------------------------------------------------

#define EACH_POINT(by)                                                                                                 \
  for (int cell = 0, c = 0, v = 0; cell < conf_cells * vel_cells; cell++, c = cell / vel_cells, v = cell % vel_cells)  \
    for (int q = 0; (void)c, (void)v, q < (by).count; q++)

// Returns its largest value.
static double fetch_largest(sample field) {
  double largest = 0;
  fetch(field);
  for (int64_t i = 0; i < field.size * field.components; i++) largest = worse(largest, fabs(field.values[i]));
  EXPECT(isfinite(largest));
  return largest;
}

static void expect_nothing_left(sample field, double scale) {
  for (int64_t i = 0; i < field.size * field.components; i++) EXPECT_NEAR(field.values[i], 0, tolerance * scale);
}

static void check_products(bases_plan *plan, const rule *exact) {
  const dg_space *z = bases_space_Z(plan);
  const sample a = random_field(bases_space_X(plan), 1), b = random_field(bases_space_U(plan), 1);
  const sample f = random_field(z, 1), af = random_field(z, 1), bf = random_field(z, 1);
  EXPECT_OK(bases_multiply(plan, a.field, b.field, f.field, af.field, bf.field));
  const double scale = fmax(fetch_largest(af), fetch_largest(bf));
  EACH_POINT (*exact) {
    const double own = value_at(exact->z, q, f, cell, 0);
    take_away(exact, exact->z, q, value_at(exact->x, q, a, c, 0) * own, af, cell, 0);
    take_away(exact, exact->z, q, value_at(exact->u, q, b, v, 0) * own, bf, cell, 0);
  }
  expect_nothing_left(af, scale);
  expect_nothing_left(bf, scale);
}

// The divisors change sign, and the first has no mean, so that elimination without pivots would divide by zero.
static void check_quotient(bases_plan *plan, const rule *exact) {
  const sample a = random_field(bases_space_X(plan), 2), f = random_field(bases_space_Z(plan), 1);
  const sample g = random_field(bases_space_Z(plan), 2), left = new_sample(bases_space_Z(plan), 0, 2);
  if (a.size && order > 1) a.values[0] = 0;
  EXPECT_OK(bases_divide(plan, f.field, stored(a).field, g.field));
  const double scale = fetch_largest(g) + 1;
  for (int64_t i = 0; i < 2 * f.size; i++) left.values[i] = f.values[i / 2];
  EACH_POINT (*exact)
    for (int k = 0; k < 2; k++)
      take_away(exact, exact->z, q, value_at(exact->x, q, a, c, k) * value_at(exact->z, q, g, cell, k), left, cell, k);
  expect_nothing_left(left, scale);
}

static void check_moments(bases_plan *plan, const rule *own) {
  const sample f = random_field(bases_space_Z(plan), 1), w = random_field(bases_space_Vel(plan), 1);
  const sample m = random_field(bases_space_X(plan), 3), odd = random_field(bases_space_X(plan), 1),
               of_v = random_field(bases_space_U(plan), 1);
  double total = NAN, squares = 0;
  EXPECT_OK(bases_moments(plan, f.field, w.field, m.field, odd.field, of_v.field, &total));
  const double scale = fmax(fetch_largest(m), fmax(fetch_largest(odd), fetch_largest(of_v)));
  EACH_POINT (*own) {
    const double *z = dg_row(own->points, q), speed = w.values[v] + z[dim - 1] / 2, F = value_at(own->z, q, f, cell, 0);
    const double integrands[] = {F, speed * F, pow(speed, 3) * F + z[0]};
    for (int k = 0; k < 3; k++) take_away(own, own->x, q, integrands[k], m, c, k);
    take_away(own, own->x, q, sin(speed) * F, odd, c, 0);
    take_away(own, own->u, q, F, of_v, v, 0);
  }
  expect_nothing_left(m, scale);
  expect_nothing_left(odd, scale);
  expect_nothing_left(of_v, scale);
  for (int64_t i = 0; i < f.size; i++) squares += f.values[i] * f.values[i]; // Parseval
  EXPECT_NEAR(total, squares, tolerance * squares);
}

static void check_mix(bases_plan *plan, const rule *own) {
  const sample a = random_field(bases_space_X(plan), 1), b = random_field(bases_space_U(plan), 1);
  const sample f = random_field(bases_space_Z(plan), 1), g = random_field(bases_space_Z(plan), 1);
  EXPECT_OK(bases_mix(plan, a.field, b.field, f.field, g.field));
  const double scale = fetch_largest(g);
  EACH_POINT (*own) {
    const double of_x = value_at(own->x, q, a, c, 0), of_v = value_at(own->u, q, b, v, 0);
    take_away(own, own->z, q, exp(of_x * of_v / 8) - 2 * value_at(own->z, q, f, cell, 0) + of_x + 3, g, cell, 0);
  }
  expect_nothing_left(g, scale);
}

int main(int argc, char **argv) {
  EXPECT(argc == 8);
  conf_dim = integer_from(argv[1]), dim = conf_dim + integer_from(argv[2]), order = integer_from(argv[3]);
  is_tensor = strcmp(argv[4], "tensor") == 0;
  conf_cells = integer_from(argv[5]), vel_cells = integer_from(argv[6]), tolerance = strtod(argv[7], NULL);
  bases_plan *plan;
  EXPECT_OK(bases_create(conf_cells, vel_cells, &plan));
  const rule exact = gauss_rule(3 * order / 2 + 1), own = gauss_rule(order + 1);
  EXPECT(dg_space_size(bases_space_Z(plan)) == (int64_t)conf_cells * vel_cells * own.z.columns);
  check_products(plan, &exact);
  check_quotient(plan, &exact);
  check_moments(plan, &own);
  check_mix(plan, &own);
  free_samples();
  bases_destroy(plan);
}
