// Each result of `misses` in test/programs/atmosphere.dg is a rounding error.
//
// DEFINE: %{program} = %s %{programs}/atmosphere.dg
// RUN: %{run} %{program}
// RUN: %{run} %{program} -O0 -D NZ=7
// RUN: %if ptxas %{ %{simulate} %{program} -D NZ=9 %}
//
// A step is one sweep or two launches, and its code does not grow with the levels.
// RUN: dgc %{programs}/atmosphere.dg --emit=planned --report -o %t.mlir | grep 'kernel step: 1 sweep'
// RUN: dgc %{programs}/atmosphere.dg --target=cuda --emit=planned --report -o %t.mlir | grep 'kernel step: 2 '
// RUN: lines() { dgc %{programs}/atmosphere.dg --emit=loops -D NZ=$1 -o - | sed -n '/dg.kernel @step/,/dg.kernel
// @adjust/p' | wc -l; } RUN: test $(lines 8) -gt 100 && test $(lines 256) -le $(lines 8)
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
