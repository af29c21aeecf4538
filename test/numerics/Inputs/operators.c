// Checks the kernels of operators.dg on a sheared, shuffled affine mesh. Usage: operators P PATTERN CELLS
#include "operators.h"
#include "Inputs/grids.h"
#include "numerics/Inputs/ridges.h"

static const double wind[3] = {1, -0.6, 0.8}, shear = 0.2;
static dg_mesh *mesh;
static operators_plan *plan;
static const dg_space *nodes, *points, *elements;
static int dim, cells;

static sample on(const dg_space *space, int components) { return new_sample(space, dim, components); }
static sample on_faces(const dg_space *space, int components) { return on(dg_space_faces(space), components); }
static sample noise(sample of) { return filled_at_random(of, -1, 1); }
static double position(const double x[3], int axis) { return x[axis]; }
static double wave(const double x[3], int component) {
  return sin(cells * (1.3 * x[0] + x[1] - 1.1 * x[2]) + component);
}

static double along_wind(const double x[3], int component) {
  return (void)component, ridge_derivative(x, (double[]){wind[0], (dim > 1) * wind[1], (dim > 2) * wind[2]}, 1);
}

static double laplacian(const double x[3], int component) {
  double sum = 0;
  for (int d = 0; d < dim; d++) sum += ridge_derivative(x, (double[]){d == 0, d == 1, d == 2}, 2);
  return (void)component, sum;
}

static void test_interp(void) {
  const sample each = noise(on(elements, 1)), spread = on(points, 1);
  const sample at[] = {on(points, 1), on_faces(nodes, 1), on_faces(points, 1)};
  EXPECT_OK(operators_interpolate(plan, filled(on(nodes, 1), ridge).field, each.field, at[0].field, at[1].field,
                                  at[2].field, spread.field));
  for (int i = 0; i < DG_COUNT(at); i++) EXPECT_NEAR(distance_from(at[i], ridge), 0, 1e-13);
  fetch(spread);
  for (int64_t p = 0, e = 0; p < spread.size; p++) {
    e += spread.tags[p] != each.tags[e];
    EXPECT(spread.values[p] == each.values[e]);
  }
}

static void test_project(void) {
  const sample test = noise(on(nodes, 1)), u = on(nodes, 1), moments = on(elements, 1);
  EXPECT_OK(operators_projection(plan, filled(on(points, 1), ridge).field, test.field, u.field, moments.field));
  EXPECT_NEAR(distance_from(u, ridge), 0, 1e-13);
  EXPECT_OK(operators_projection(plan, noise(on(points, 1)).field, test.field, u.field, moments.field));
  EXPECT_NEAR(distance_from(moments, zero) * (double)moments.size, 0, 1e-13);
}

static void test_lift_and_weak_div(void) {
  const sample ways[] = {on(nodes, 1), on(nodes, 1), on(nodes, 1)};
  EXPECT_OK(
      operators_divergences(plan, filled(on(nodes, 1), ridge).field, ways[0].field, ways[1].field, ways[2].field));
  for (int i = 0; i < DG_COUNT(ways); i++) EXPECT_NEAR(distance_from(ways[i], along_wind), 0, 1e-11);
  double lifted[2], weak[2];
  EXPECT_OK(operators_definitions(plan, noise(on_faces(points, 1)).field, noise(on(points, dim)).field,
                                  filled(on(nodes, 1), ridge).field, lifted, weak));
  EXPECT(fabs(lifted[1]) > 1e-4 && fabs(weak[1]) > 1e-4);
  EXPECT_NEAR(lifted[0], lifted[1], 1e-12);
  EXPECT_NEAR(weak[0], weak[1], 1e-12);
}

static void test_integrals(void) {
  static const int pieces[] = {[DG_LINE] = 1, [DG_TRI] = 2,   [DG_QUAD] = 1,   [DG_TET] = 12,
                               [DG_HEX] = 1,  [DG_PRISM] = 2, [DG_PYRAMID] = 6};
  const sample each = on(elements, 3);
  double totals[4], sum = 0;
  EXPECT_OK(operators_integrals(plan, filled(on(nodes, 1), ridge).field, totals, each.field));
  fetch(each);
  for (int64_t e = 0; e < each.size; e++) {
    const double share = pow(cells, dim) * pieces[mesh->elements[e].shape];
    sum += each.values[3 * e];
    EXPECT_NEAR(each.values[3 * e + 1] * share, 1, 1e-13);
    EXPECT_NEAR(each.values[3 * e + 2] * share, 1, 1e-13);
  }
  EXPECT_NEAR(sum, ridge_integral(dim, shear), 1e-13);
  for (int i = 0; i < 4; i++) EXPECT_NEAR(totals[i], i < 2 ? ridge_integral(dim, shear) : 1, 1e-13);
}

static bool lies_on_side(const double *x, int side) {
  double unsheared = 0;
  bool is_there = false;
  for (int d = dim - 1; d >= 0; d--) {
    unsheared = x[d] - shear * unsheared;
    is_there |= fabs(unsheared - side) < 1e-12;
  }
  return is_there;
}

static void test_faces(void) {
  const sample x = on_faces(nodes, dim), n = on_faces(nodes, dim), sides = on_faces(nodes, 2),
               kinds = on_faces(nodes, 2);
  EXPECT_OK(operators_across(plan, x.field, n.field, sides.field, kinds.field));
  EXPECT_NEAR(distance_from(x, position), 0, 1e-14);
  fetch(n), fetch(sides), fetch(kinds);
  for (int64_t p = 0; p < x.size; p++) {
    const bool is_low = lies_on_side(&x.coords[p * dim], 0), is_high = lies_on_side(&x.coords[p * dim], 1);
    double square = 0;
    for (int d = 0; d < dim; d++) square += pow(n.values[p * dim + d], 2);
    EXPECT_NEAR(sqrt(square), is_low || is_high, 1e-13);
    EXPECT(kinds.values[2 * p] == is_low && kinds.values[2 * p + 1] == is_high);
    EXPECT(fabs(sides.values[2 * p]) == 1);
    EXPECT(sides.values[2 * p + 1] == (is_low || is_high ? 1 : -1) * sides.values[2 * p]);
  }
}

// The factor by which the limiter should scale the `count` values of an element.
static double limiting_factor(int64_t e, const double *means, const double *values, int64_t count) {
  double low = means[e], high = means[e], factor = 1;
  for (int f = 0; f < dg_shapes[mesh->elements[e].shape].face_count; f++) {
    const int64_t other = mesh->faces[mesh->elements[e].first_face + f].neighbor;
    if (other != DG_NO_ELEMENT) low = fmin(low, means[other]), high = fmax(high, means[other]);
  }
  for (int64_t p = 0; p < count; p++)
    factor = fmin(factor, ((values[p] > means[e] ? high : low) - means[e]) / (values[p] - means[e]));
  return factor;
}

static void test_limiter(void) {
  const sample before = filled(on(nodes, 1), wave), u = filled(on(nodes, 1), wave);
  const sample means = on(elements, 1), means_after = on(elements, 1);
  EXPECT_OK(operators_limit(plan, u.field, means.field));
  fetch(u), fetch(means);
  EXPECT_OK(operators_limit(plan, u.field, means_after.field));
  fetch(means_after);
  int64_t scaled = 0;
  for (int64_t e = 0, p = 0, end = 0; e < means.size; e++) {
    while (end < u.size && u.tags[end] == means.tags[e]) end++;
    const double mean = means.values[e], factor = limiting_factor(e, means.values, &before.values[p], end - p);
    for (; p < end; p++) EXPECT_NEAR(u.values[p], mean + factor * (before.values[p] - mean), 1e-13);
    EXPECT_NEAR(means_after.values[e], mean, 1e-13);
    scaled += factor > 0 && factor < 1;
  }
  EXPECT(scaled > 0);
}

static void test_interior_penalty(void) {
  const sample u = noise(on(nodes, 1)), v = noise(on(nodes, 1)), result = on(nodes, 1);
  double uu, uv, vu;
  EXPECT_OK(operators_energy(plan, u.field, u.field, &uu));
  EXPECT_OK(operators_energy(plan, u.field, v.field, &uv));
  EXPECT_OK(operators_energy(plan, v.field, u.field, &vu));
  EXPECT(uu > 0);
  EXPECT_NEAR(uv, vu, 1e-14 * uu);
  // Rounding is magnified by the penalty, 1e3, and by the lift, 1e2 or more.
  EXPECT_OK(operators_laplacian(plan, filled(u, ridge).field, filled(on_faces(nodes, 1), ridge).field, result.field));
  EXPECT_NEAR(distance_from(result, laplacian), 0, 1e-8);
}

int main(int argc, char **argv) {
  EXPECT(argc == 4);
  ridge_degree = integer_from(argv[1]), cells = integer_from(argv[3]);
  mesh = make_grid((grid){pattern_named(argv[2]), cells, .is_shuffled = true, .shear = shear});
  dim = dg_mesh_dim(mesh);
  EXPECT_OK(operators_create(mesh, &plan));
  nodes = operators_space_V(plan), points = operators_space_Q(plan), elements = operators_space_Omega(plan);
  test_interp();
  test_project();
  test_lift_and_weak_div();
  test_integrals();
  test_faces();
  test_limiter();
  test_interior_penalty();
  free_samples();
  operators_destroy(plan);
  dg_mesh_destroy(mesh);
}
