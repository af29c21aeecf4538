// Each result of `misses` in test/programs/atmosphere.dg is a rounding error.
//
// DEFINE: %{program} = %s %{programs}/atmosphere.dg
// RUN: %{run} %{program}
// RUN: %{run} %{program} -O0 -D NZ=7
// RUN: %if ptxas %{ %{simulate} %{program} -D NZ=9 %}
#include "atmosphere.h"

#include "Inputs/grids.h"

int main(void) {
  dg_mesh *mesh = make_grid((grid){DG_QUAD, 4, BLENDED, .order = 3, .is_periodic = true, .is_shuffled = true});
  atmosphere_plan *plan;
  double misses[8];
  EXPECT_OK(atmosphere_create(mesh, &plan));
  EXPECT_OK(atmosphere_misses(plan, misses));
  for (int i = 0; i < 8; i++) EXPECT_NEAR(misses[i], 0, 1e-11);
  free_samples();
  atmosphere_destroy(plan);
  dg_mesh_destroy(mesh);
}
