// Maxwell's equations on a grid converge at the order P + 1, on equal and on unequal cells, and central fluxes conserve
// the energy of any state.
//
// RUN: %{run} %s %S/Inputs/waveguide.dg -D light_speed=2 -- 2 8
// RUN: %{run} %s %S/Inputs/waveguide.dg -D BASIS=tensor -D P=1 -O0 -- 1 8
// RUN: %{run} %s %S/Inputs/waveguide.dg -D BASIS=tensor -D P=3 -- 3 8
// RUN: %if ptxas %{ %{simulate} %s %S/Inputs/waveguide.dg -D P=1 -- 1 4 %}
#include "maxwell.h"
#include "Inputs/samples.h"

// Unequal cells are stretched smoothly, and every other one is about twice as wide as the next.
static maxwell_plan *plan_on(int cells, bool is_unequal) {
  dg_grid box = {{cells, cells}, .high = {1, 1}, .periodic = {true}};
  double *faces = new_reals(cells + 1);
  for (int i = 0; i <= cells; i++) {
    const double even = (i + i % 2 / 3.0) / cells;
    faces[i] = even + 0.2 * even * (1 - even);
  }
  if (is_unequal) box.faces[0] = box.faces[1] = faces;
  maxwell_plan *plan;
  EXPECT_OK(maxwell_create(&box, &plan));
  return plan;
}

static double error_on(int order, int cells, bool is_unequal) {
  const double end = 0.25;
  const int steps = cells * (order + 1) * (order + 1) / 2;
  maxwell_plan *plan = plan_on(cells, is_unequal);
  dg_field *em = new_sample(maxwell_space_X(plan), 0, 6).field, *dem = new_sample(maxwell_space_X(plan), 0, 6).field;
  double stages[5][3], error;
  EXPECT_OK(maxwell_start(plan, em, *stages));
  for (int step = 0; step < steps; step++)
    for (int s = 0; s < 5; s++) EXPECT_OK(maxwell_stage(plan, em, dem, stages[s][0], stages[s][1], end / steps));
  EXPECT_OK(maxwell_compare(plan, em, end, &error));
  maxwell_destroy(plan);
  return error;
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  const int order = integer_from(argv[1]), cells = integer_from(argv[2]);
  for (int is_unequal = 0; is_unequal < 2; is_unequal++) {
    const double found = log2(error_on(order, cells, is_unequal) / error_on(order, 2 * cells, is_unequal));
    EXPECT_NEAR(found, order + 1, 0.25);
  }
  maxwell_plan *plan = plan_on(4, true);
  const dg_space *X = maxwell_space_X(plan);
  double central, upwind;
  EXPECT_OK(maxwell_power(plan, random_field(X, 6).field, random_field(X, 3).field, &central, &upwind));
  EXPECT(upwind < -1);
  EXPECT_NEAR(central, 0, -1e-14 * upwind);
  free_samples();
  maxwell_destroy(plan);
}
