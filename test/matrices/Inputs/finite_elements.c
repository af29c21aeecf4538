// The operators of mass_and_poisson.dg against dense sums. Arguments: the order, and the number of elements.
#include "finite_elements.h"

#include "Inputs/samples.h"
#include "element/matrix.h"

enum { CHECKED = 12 }; // elements, spread from the first to the last

// The Chebyshev polynomials of degree < count at these angles, or their slopes.
static dg_matrix chebyshev(int points, double first, double step, int count, bool differentiates) {
  const dg_matrix t = dg_zeros(&sample_arena, points, count);
  for (int i = 0; i < points; i++)
    for (int k = 0; k < count; k++) {
      const double angle = M_PI - first - i * step;
      dg_row(t, i)[k] = differentiates ? k * sin(k * angle) / sin(angle) : cos(k * angle);
    }
  return t;
}

// From the nodes to the points: the values, or the derivative along an axis.
static dg_matrix to_points(int order, int axis) {
  const dg_matrix to_modes = dg_inverse(&sample_arena, chebyshev(order + 1, 0, M_PI / order, order + 1, false));
  const double step = M_PI / (order + 2);
  dg_matrix whole = dg_identity(&sample_arena, 1);
  for (int a = 0; a < 3; a++) {
    const dg_matrix line = chebyshev(order + 2, step / 2, step, order + 1, a == axis);
    whole = dg_kronecker(&sample_arena, dg_product(&sample_arena, line, to_modes), whole);
  }
  return whole;
}

// sum += test^T diag(weights) trial u, and `size` gathers the terms' magnitudes.
static void add_form(dg_matrix test, const double *weights, int64_t stride, dg_matrix trial, const double *u,
                     double *sum, double *size) {
  for (int q = 0; q < trial.rows; q++) {
    double value = 0;
    for (int j = 0; j < trial.columns; j++) value += dg_row(trial, q)[j] * u[j] * weights[q * stride];
    for (int i = 0; i < test.columns; i++)
      sum[i] += dg_row(test, q)[i] * value, size[i] += fabs(dg_row(test, q)[i] * value);
  }
}

static void expect_values(const double *got, const double *sum, const double *size, int64_t count) {
  for (int64_t i = 0; i < count; i++) EXPECT_NEAR(got[i], sum[i], 1e-12 * size[i]);
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  const int order = integer_from(argv[1]), elements = integer_from(argv[2]);
  finite_elements_plan *plan;
  EXPECT_OK(finite_elements_create(elements, &plan));
  const dg_space *n = finite_elements_space_N(plan), *q = finite_elements_space_Q(plan);
  const sample u = filled_at_random(new_sample(n, 0, 1), -1, 1), w = filled_at_random(new_sample(q, 0, 1), 1, 2),
               g = filled_at_random(new_sample(q, 0, 6), -1, 1), mass = new_sample(n, 0, 1),
               poisson = new_sample(n, 0, 1);
  EXPECT_OK(finite_elements_mass(plan, u.field, w.field, mass.field));
  EXPECT_OK(finite_elements_poisson(plan, u.field, g.field, poisson.field));
  fetch(mass), fetch(poisson);

  const dg_matrix values = to_points(order, -1),
                  slopes[] = {to_points(order, 0), to_points(order, 1), to_points(order, 2)};
  const int64_t nodes = values.columns, points = values.rows, entry[3][3] = {{0, 5, 4}, {5, 1, 3}, {4, 3, 2}};
  for (int64_t c = 0; c < CHECKED; c++) {
    const int64_t e = c * (elements - 1) / (CHECKED - 1);
    double *sum = new_reals(nodes), *size = new_reals(nodes);
    add_form(values, &w.values[e * points], 1, values, &u.values[e * nodes], sum, size);
    expect_values(&mass.values[e * nodes], sum, size, nodes);
    sum = new_reals(nodes), size = new_reals(nodes);
    for (int a = 0; a < 3; a++)
      for (int b = 0; b < 3; b++)
        add_form(slopes[a], &g.values[e * points * 6 + entry[a][b]], 6, slopes[b], &u.values[e * nodes], sum, size);
    expect_values(&poisson.values[e * nodes], sum, size, nodes);
  }
  free_samples();
  finite_elements_destroy(plan);
}
