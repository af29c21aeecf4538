// Projects noise. Usage: projection PATTERN TOLERANCE LAST, where the projection must be the true L2 one on the
// geometries up to LAST.
#include "projection.h"
#include "Inputs/grids.h"

static dg_field *noise(const dg_space *space, int components) { return random_field(space, components).field; }

static void test_mesh(grid wanted, double tolerance, bool is_orthogonal) {
  dg_mesh *mesh = make_grid(wanted);
  projection_plan *plan;
  EXPECT_OK(projection_create(mesh, &plan));
  const dg_space *nodes = projection_space_V(plan);
  dg_field *at_points = noise(projection_space_Q(plan), 1);
  double misses[8] = {0};
  EXPECT_OK(projection_returns(plan, noise(nodes, 2), noise(projection_space_Lower(plan), 1), misses));
  EXPECT_OK(projection_conserves(plan, at_points, noise(projection_space_Higher(plan), 1),
                                 noise(projection_space_Coarse(plan), 1), &misses[4]));
  if (is_orthogonal) EXPECT_OK(projection_is_orthogonal(plan, at_points, noise(nodes, 1), &misses[7]));
  for (int i = 0; i < DG_COUNT(misses); i++)
    if (!(misses[i] <= tolerance))
      FAIL("%s, of order %d: miss %d is %g", geometry_names[wanted.geometry], wanted.order, i, misses[i]);
  free_samples();
  projection_destroy(plan);
  dg_mesh_destroy(mesh);
}

int main(int argc, char **argv) {
  static const grid grids[] = {
      {0, 2, AFFINE, 1}, {0, 2, STRAIGHT, 1}, {0, 2, CURVED, 2}, {0, 2, CURVED, 4}, {0, 4, BLENDED, 2}};
  EXPECT(argc == 4);
  for (int g = 0; g < DG_COUNT(grids); g++) {
    grid wanted = grids[g];
    wanted.pattern = pattern_named(argv[1]), wanted.is_shuffled = true;
    test_mesh(wanted, strtod(argv[2], NULL), (int)wanted.geometry <= index_of(argv[3], geometry_names, GEOMETRY_COUNT));
  }
}
