// The default nodes are where docs/spaces.md says, symmetric and well conditioned, and Lobatto's lie on the faces' own.
// RUN: %{cc} %s %{libdg} -o %t && %t
#include "Inputs/expect.h"
#include "element/basis.h"
#include "element/points.h"

static dg_arena arena;

static const dg_reference *nodal(dg_shape shape, dg_family family, int order) {
  return dg_reference_create(&arena, shape, &(dg_recipe){order, family, .degree = DG_NODAL});
}

static int find(dg_matrix points, const double xi[3]) {
  for (int p = 0; p < points.rows; p++) {
    double distance = 0;
    for (int d = 0; d < 3 && d < points.columns; d++) distance += fabs(dg_row(points, p)[d] - xi[d]);
    if (distance < 1e-14) return p;
  }
  return -1;
}

// Mirrors that generate every symmetry of a shape. Returns false if it has no mirror of that number.
static bool reflect(dg_shape shape, int mirror, double xi[3]) {
  const double x = xi[0], y = xi[1], z = xi[2];
  const bool has_triangle = shape == DG_TRI || shape == DG_PRISM;
  if (mirror >= (shape == DG_PYRAMID ? 2 : dg_shapes[shape].dim)) return false;
  if (mirror == 0) xi[0] = shape == DG_TET ? -2 - x - y - z : has_triangle ? -1 - x - y : -x;
  if (mirror == 1) xi[0] = y, xi[1] = x;
  if (mirror == 2 && shape == DG_PRISM) xi[2] = -z;
  if (mirror == 2 && shape != DG_PRISM) xi[1] = z, xi[2] = y;
  return true;
}

static void expect_symmetric(const dg_reference *space) {
  for (int p = 0; p < space->points.rows; p++)
    for (int mirror = 0; mirror < 3; mirror++) {
      double xi[3] = {0};
      memcpy(xi, dg_row(space->points, p), space->points.columns * sizeof(double));
      if (reflect(space->shape, mirror, xi)) EXPECT(find(space->points, xi) >= 0);
    }
}

// Neighbours of any shape take their face points from one symmetric set, so their nodes then meet.
static void expect_nodes_on_faces(const dg_reference *space) {
  for (int p = 0; p < space->face_points.rows; p++) EXPECT(find(space->points, dg_row(space->face_points, p)) >= 0);
}

static bool is_inside(dg_shape shape, const double xi[3]) {
  if (shape == DG_PYRAMID) return fmax(fabs(xi[0]), fabs(xi[1])) <= (1 - xi[2]) / 2 + 1e-12;
  return shape == DG_LINE || xi[0] + xi[1] + (shape == DG_TET ? 1 + xi[2] : 0) <= 1e-12;
}

// The largest sum of the Lagrange functions' magnitudes, on a lattice that includes the boundary.
static double lebesgue_constant(const dg_reference *space) {
  const int dim = space->points.columns, n = dim == 1 ? 2001 : dim == 2 ? 121 : 25;
  dg_matrix lattice = dg_zeros(&arena, (int)pow(n, dim), dim);
  lattice.rows = 0;
  for (int k = 0; k < pow(n, dim); k++) {
    const int place[3] = {k % n, k / n % n, k / n / n};
    double xi[3];
    for (int d = 0; d < 3; d++) xi[d] = 2.0 * place[d] / (n - 1) - 1;
    if (is_inside(space->shape, xi)) memcpy(dg_row(lattice, lattice.rows++), xi, dim * sizeof(double));
  }
  const dg_matrix basis = dg_lagrange(&arena, space->shape, space->recipe.order, space->points, lattice, DG_VALUE);
  EXPECT(basis.entries != NULL);
  double largest = 0;
  for (int p = 0; p < basis.rows; p++) {
    double sum = 0;
    for (int i = 0; i < basis.columns; i++) sum += fabs(dg_row(basis, p)[i]);
    EXPECT(isfinite(sum));
    largest = fmax(largest, sum);
  }
  return largest;
}

static void test_family(dg_shape shape, dg_family family) {
  const bool is_factor = dg_shapes[shape].factor_count == 1; // the constants of the others are products
  if (is_factor) printf("%s, %s:", dg_shapes[shape].name, family == DG_GAUSS ? "gauss" : "lobatto");
  for (int order = 1; order <= (dg_shape_is_tensor(shape) ? 10 : 8); order++) {
    const dg_reference *space = nodal(shape, family, order);
    EXPECT(space->points.rows == dg_basis_size(shape, order));
    expect_symmetric(space);
    if (family == DG_LOBATTO) expect_nodes_on_faces(space);
    if (is_factor) {
      // Fekete's points, which maximise the Vandermonde determinant, are sure to meet this bound.
      const double constant = lebesgue_constant(space);
      printf(" %.2f", constant);
      EXPECT(constant <= space->points.rows);
    }
    dg_arena_free(&arena);
  }
  if (is_factor) printf("\n");
}

static void expect_node(dg_shape shape, dg_family family, int order, int index, const double xi[3]) {
  EXPECT(find(nodal(shape, family, order)->points, xi) == index);
}

// Worked by hand from the definitions.
static void test_places(void) {
  const double g = 1 / sqrt(3), l = 1 / sqrt(5), near = (1 + g) / 2, far = (1 - g) / 2;
  expect_node(DG_LINE, DG_GAUSS, 2, 0, (double[3]){-sqrt(0.6)});
  expect_node(DG_HEX, DG_LOBATTO, 3, 1 + 4 * 2 + 16 * 3, (double[3]){-l, l, 1});
  expect_node(DG_TRI, DG_LOBATTO, 3, 1, (double[3]){-l, -1});
  expect_node(DG_TRI, DG_LOBATTO, 3, 5, (double[3]){-1.0 / 3, -1.0 / 3});
  expect_node(DG_TET, DG_LOBATTO, 2, 6, (double[3]){-1, -1, 0});
  // Its projections onto the two near edges, each of weight `near`, and the middle of the third, of weight `far`.
  const double small = (near * far + far / 2) / (2 * near + far), large = 1 - 2 * small;
  expect_node(DG_TRI, DG_GAUSS, 1, 1, (double[3]){2 * large - 1, 2 * small - 1});
  expect_node(DG_PRISM, DG_GAUSS, 1, 3, (double[3]){2 * small - 1, 2 * small - 1, g});
  const double smaller = (2 * near * small + far / 3) / (3 * near + far);
  expect_node(DG_TET, DG_GAUSS, 1, 0, (double[3]){2 * smaller - 1, 2 * smaller - 1, 2 * smaller - 1});
  expect_node(DG_PYRAMID, DG_GAUSS, 1, 1, (double[3]){large - small, small - large, 2 * small - 1});
  expect_node(DG_PYRAMID, DG_GAUSS, 1, 4, (double[3]){0, 0, 2 * large - 1});
  // The middle of the second layer: the centre of the triangle, twice over, less the height of the edges' nodes.
  expect_node(DG_PYRAMID, DG_LOBATTO, 3, 16 + 4, (double[3]){0, 0, 2 * (-1.0 / 3) + l});
  dg_arena_free(&arena);
}

int main(void) {
  test_places();
  for (dg_shape shape = DG_LINE; shape <= DG_PYRAMID; shape++) {
    test_family(shape, DG_GAUSS);
    test_family(shape, DG_LOBATTO);
  }
}
