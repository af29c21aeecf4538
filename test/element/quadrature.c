// The rules of every shape are exact to their degree, with positive weights and no point outside; those of faces are
// symmetric.
// RUN: %{cc} %s %{libdg} -o %t && %t
#include "Inputs/expect.h"
#include "element/operators.h"
#include "element/points.h"

static dg_arena arena;

static double factorial(int n) { return tgamma(n + 1); }

// Coordinates from 0 to 1. On the pyramid the first two start at its sloping faces.
static double unit_coordinate(dg_shape shape, const double *xi, int axis) {
  return shape == DG_PYRAMID && axis < 2 ? (xi[axis] + (1 - xi[2]) / 2) / 2 : (1 + xi[axis]) / 2;
}

static double integral_of_monomial(dg_shape shape, const int p[3]) {
  const double product = factorial(p[0]) * factorial(p[1]), volume = 1 << dg_shapes[shape].dim;
  switch (shape) {
  case DG_TRI:
  case DG_PRISM: return volume * product / factorial(p[0] + p[1] + 2) / (p[2] + 1);
  case DG_TET: return volume * product * factorial(p[2]) / factorial(p[0] + p[1] + p[2] + 3);
  case DG_PYRAMID:
    return volume / ((p[0] + 1) * (p[1] + 1)) * factorial(p[0] + p[1] + 2) * factorial(p[2]) /
           factorial(p[0] + p[1] + p[2] + 3);
  default: return volume / ((p[0] + 1) * (p[1] + 1) * (p[2] + 1));
  }
}

static void expect_exact(dg_shape shape, dg_rule rule, int degree) {
  const int dim = dg_shapes[shape].dim, n = degree + 1;
  const dg_matrix powers = dg_zeros(&arena, dim * n, rule.points.rows);
  for (int row = 0; row < powers.rows; row++)
    for (int q = 0; q < powers.columns; q++)
      dg_row(powers, row)[q] = pow(unit_coordinate(shape, dg_row(rule.points, q), row / n), row % n);
  for (int k = 0; k < pow(n, dim); k++) {
    const int p[3] = {k % n, k / n % n, k / n / n};
    if (p[0] + p[1] + p[2] > degree) continue;
    double sum = 0;
    for (int q = 0; q < rule.points.rows; q++) {
      double term = rule.weights.entries[q];
      for (int d = 0; d < 3 && d < dim; d++) term *= dg_row(powers, d * n + p[d])[q];
      sum += term;
    }
    if (!(fabs(sum / integral_of_monomial(shape, p) - 1) < 1e-13))
      FAIL("the %s rule of degree %d misses the monomial (%d, %d, %d)", dg_shapes[shape].name, degree, p[0], p[1],
           p[2]);
  }
}

static void expect_inside(dg_shape shape, const double *xi) {
  for (int face = 0; face < dg_shapes[shape].face_count; face++) {
    const double *corner = dg_shapes[shape].vertices[dg_shapes[shape].faces[face].vertices[0]];
    double normal[3], height = 0;
    dg_face_normal(shape, face, normal);
    for (int d = 0; d < 3 && d < dg_shapes[shape].dim; d++) height += normal[d] * (xi[d] - corner[d]);
    EXPECT(height < 1e-15);
  }
}

static void expect_symmetric(dg_shape shape, dg_rule rule) {
  for (int orientation = 0; orientation < dg_orientation_count(shape); orientation++) {
    const int *match = dg_match_face_points(&arena, shape, rule.points, orientation);
    EXPECT(match != NULL);
    int *uses = DG_NEW(&arena, int, rule.points.rows);
    for (int q = 0; q < rule.points.rows; q++) {
      EXPECT(uses[match[q]]++ == 0);
      EXPECT_NEAR(rule.weights.entries[match[q]], rule.weights.entries[q], 1e-15);
    }
  }
}

static void test_rule(dg_shape shape, int degree) {
  const dg_reference *space = dg_reference_create(&arena, shape, &(dg_recipe){.order = 1, .degree = degree});
  const dg_rule rule = {space->points, dg_operator_dense(&arena, dg_weights(&arena, space, false))};
  expect_exact(shape, rule, degree);
  for (int q = 0; q < rule.points.rows; q++) {
    EXPECT(rule.weights.entries[q] > 0);
    expect_inside(shape, dg_row(rule.points, q));
  }
  if (dg_shapes[shape].dim < 3) expect_symmetric(shape, rule);
  if (degree && degree <= 20 && degree % 2 == 0) printf(" %d", rule.points.rows);
  dg_arena_free(&arena);
}

int main(void) {
  for (dg_shape shape = DG_LINE; shape <= DG_PYRAMID; shape++) {
    printf("%s, points at degrees 2, 4 to 20:", dg_shapes[shape].name);
    for (int degree = 0; degree <= (dg_shapes[shape].dim < 3 ? 30 : 22); degree++) test_rule(shape, degree);
    if (dg_shapes[shape].dim < 3) test_rule(shape, 60);
    printf("\n");
  }
  for (int order = 1; order <= 16; order++) {
    expect_exact(DG_LINE, dg_line_rule(&arena, DG_GAUSS, order), 2 * order + 1);
    expect_exact(DG_LINE, dg_line_rule(&arena, DG_LOBATTO, order), 2 * order - 1);
  }
  dg_arena_free(&arena);
}
