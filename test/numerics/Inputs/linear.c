// Compares the two schemes of linear.dg on random data and an affine mesh. Usage: linear PATTERN
#include "linear.h"
#include "Inputs/grids.h"

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  dg_mesh *mesh = make_grid((grid){pattern_named(argv[1]), 2, .is_periodic = true, .is_shuffled = true, .shear = 0.2});
  linear_plan *plan;
  EXPECT_OK(linear_create(mesh, &plan));
  const dg_space *space = linear_space_V(plan);
  const sample u = filled_at_random(new_sample(space, 0, 2), -1, 1);
  const sample collocated = new_sample(space, 0, 2), integrated = new_sample(space, 0, 2);
  EXPECT_OK(linear_rhs(plan, u.field, collocated.field, integrated.field));
  const double scale = distance_from(collocated, zero);
  double difference = 0;
  fetch(integrated);
  for (int64_t i = 0; i < 2 * u.size; i++)
    difference = worse(difference, fabs(collocated.values[i] - integrated.values[i]));
  printf("%s: the schemes differ by %.1e\n", argv[1], difference / scale);
  EXPECT_NEAR(difference / scale, 0, 1e-13);
  free_samples();
  linear_destroy(plan);
  dg_mesh_destroy(mesh);
}
