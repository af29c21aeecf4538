// Differentiates polynomials of the space's own degree on affine meshes. Usage: polynomials P PATTERN...
#include "polynomials.h"
#include "Inputs/grids.h"
#include "numerics/Inputs/ridges.h"

static int dim;

// Of the full degree along each axis at once, which only lines, quads and hexes hold.
static double product_derivative(const double x[3], int axis) {
  double product = 1;
  for (int d = 0; d < 3 && d < dim; d++)
    product *= d == axis ? ridge_degree * pow(x[d] - 0.1, ridge_degree - 1) : pow(x[d] - 0.1, ridge_degree);
  return product;
}

static double product(const double x[3], int component) { return (void)component, product_derivative(x, DG_VALUE); }

static double error_on(grid wanted, formula *f, formula *gradient) {
  dg_mesh *mesh = make_grid(wanted);
  polynomials_plan *plan;
  EXPECT_OK(polynomials_create(mesh, &plan));
  const dg_space *space = polynomials_space_V(plan);
  const sample u = filled(new_sample(space, dim, 1), f);
  const sample local = new_sample(space, dim, dim), corrected = new_sample(space, dim, dim);
  EXPECT_OK(polynomials_gradients(plan, u.field, local.field, corrected.field));
  double error = worse(distance_from(local, gradient), distance_from(corrected, gradient));
  EXPECT_OK(polynomials_divergences(plan, u.field, local.field, corrected.field));
  error = worse(error, worse(distance_from(local, gradient), distance_from(corrected, gradient)));
  free_samples();
  polynomials_destroy(plan);
  dg_mesh_destroy(mesh);
  return error;
}

int main(int argc, char **argv) {
  EXPECT(argc > 2);
  ridge_degree = integer_from(argv[1]);
  for (int i = 2; i < argc; i++) {
    const int pattern = pattern_named(argv[i]);
    dim = dim_of(pattern);
    double error = error_on((grid){pattern, 2, .is_shuffled = true, .shear = 0.2}, ridge, ridge_gradient);
    if (pattern < MIXED_2D && dg_shape_is_tensor(pattern))
      error = worse(error, error_on((grid){pattern, 2, .is_shuffled = true}, product, product_derivative));
    printf("%s, P = %d: error %.1e\n", argv[i], ridge_degree, error);
    EXPECT_NEAR(error, 0, 1e-11);
  }
}
