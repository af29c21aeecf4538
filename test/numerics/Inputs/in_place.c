// Checks in_place.dg on a polynomial, whose residual is its derivative against the wind. Usage: in_place PATTERN CELLS
#include "in_place.h"
#include "Inputs/grids.h"
#include "numerics/Inputs/ridges.h"

static const double dt = 0.01;
static double wind[3] = {1, -0.6, 0.8};
static in_place_plan *plan;
static int dim;
static double series[3]; // the coefficients of the polynomial and of its derivatives along the wind

static sample field_of(formula *f, int components) {
  return filled(new_sample(in_place_space_V(plan), dim, components), f);
}

static sample face_field(void) { return new_sample(dg_space_faces(in_place_space_V(plan)), dim, 1); }

static double summed(const double x[3], int component) {
  double sum = 0;
  for (int k = 0; k < 3; k++) sum += series[k] * ridge_derivative(x, wind, k);
  return (void)component, sum;
}

static double distance_from_series(sample u, double value, double slope, double curvature) {
  series[0] = value, series[1] = slope, series[2] = curvature;
  return distance_from(u, summed);
}

static double multiples(const double x[3], int component) { return (2 + component) * ridge(x, 0); }
static double rotated(const double x[3], int component) { return multiples(x, (component + 1) % 3); }

static void test_updates(void) {
  const sample u = field_of(ridge, 1), old = field_of(zero, 1), old_trace = face_field();
  EXPECT_OK(in_place_step(plan, u.field, dt));
  EXPECT_NEAR(distance_from_series(u, 1, -dt, 0), 0, 1e-12);
  EXPECT_OK(in_place_two_steps(plan, filled(u, ridge).field, dt));
  EXPECT_NEAR(distance_from_series(u, 1, -2 * dt, dt * dt), 0, 1e-11);
  EXPECT_OK(in_place_differentiate(plan, filled(u, ridge).field));
  EXPECT_NEAR(distance_from_series(u, 0, 1, 0), 0, 1e-10);
  EXPECT_OK(in_place_replace_by_residual(plan, filled(u, ridge).field));
  EXPECT_NEAR(distance_from_series(u, 0, -1, 0), 0, 1e-10);
  EXPECT_OK(in_place_remember(plan, filled(u, ridge).field, old.field, old_trace.field));
  EXPECT_NEAR(distance_from_series(u, 0, -1, 0), 0, 1e-10);
  EXPECT(distance_from(old, ridge) == 0);
  EXPECT_NEAR(distance_from(old_trace, ridge), 0, 1e-13);
}

static void test_swaps(void) {
  const sample a = field_of(ridge, 1), b = field_of(multiples, 1), v = field_of(multiples, 3);
  EXPECT_OK(in_place_swap(plan, a.field, b.field));
  EXPECT(distance_from(a, multiples) == 0 && distance_from(b, ridge) == 0);
  EXPECT_OK(in_place_swap_residuals(plan, a.field, b.field));
  EXPECT_NEAR(distance_from_series(a, 0, -1, 0), 0, 1e-10);
  EXPECT_NEAR(distance_from_series(b, 0, -2, 0), 0, 1e-10);
  EXPECT_OK(in_place_rotate(plan, v.field));
  EXPECT(distance_from(v, rotated) == 0);
}

static void expect_multiple(sample f, double factor, const double *of) {
  fetch(f);
  for (int64_t p = 0; p < f.size; p++) EXPECT_NEAR(f.values[p], factor * of[p], 1e-13);
}

static void test_faces(void) {
  const sample f = face_field();
  EXPECT_OK(in_place_label(plan, field_of(ridge, 1).field, f.field));
  EXPECT(distance_from(f, zero) > 2);
  const double *labels = memcpy(new_reals(f.size), f.values, f.size * sizeof(double));
  EXPECT_OK(in_place_cross_over(plan, f.field));
  expect_multiple(f, -1, labels);
  EXPECT_OK(in_place_subtract_other(plan, f.field));
  expect_multiple(f, -2, labels);
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  dg_mesh *mesh = make_grid((grid){pattern_named(argv[1]), integer_from(argv[2]), .is_shuffled = true, .shear = 0.2});
  dim = dg_mesh_dim(mesh), ridge_degree = 3;
  for (int d = dim; d < 3; d++) wind[d] = 0;
  EXPECT_OK(in_place_create(mesh, &plan));
  test_updates();
  test_swaps();
  test_faces();
  free_samples();
  in_place_destroy(plan);
  dg_mesh_destroy(mesh);
}
