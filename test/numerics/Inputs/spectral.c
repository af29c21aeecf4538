// Usage: spectral PATTERN TOLERANCE
#include "spectral.h"
#include "Inputs/grids.h"

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  dg_mesh *mesh = make_grid((grid){pattern_named(argv[1]), 2, AFFINE, 1, .is_shuffled = true});
  spectral_plan *plan;
  EXPECT_OK(spectral_create(mesh, &plan));
  double misses[4], top;
  EXPECT_OK(spectral_misses(plan, &misses[0], &misses[1], &misses[2], &misses[3], &top));
  for (int i = 0; i < DG_COUNT(misses); i++) EXPECT_NEAR(misses[i], 0, strtod(argv[2], NULL));
  EXPECT(top > 1e-6);
  spectral_destroy(plan);
  dg_mesh_destroy(mesh);
}
