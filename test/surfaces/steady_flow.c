// Williamson's case 2 has the errors that an independent program finds (../reference/README.md), and keeps its mass.
//
// RUN: %{run} %s %{programs}/sphere.dg -- 4 5 6.746e-4
// RUN: %{run} %s %{programs}/sphere.dg -D 'TILT=pi / 4' -- 8 5 2.869e-5
// RUN: %{run} %s %{programs}/sphere.dg -O0 -- 5 1 1.839e-4
// RUN: %{run} %s %{programs}/sphere.dg --precision=f32 -- 5 1 1.839e-4
#include "steady_flow.h"
#include "Inputs/samples.h"

int main(int argc, char **argv) {
  EXPECT(argc == 4);
  const int cells = integer_from(argv[1]), steps_a_day = 144 * cells;
  const double wanted = strtod(argv[3], NULL);
  dg_mesh *mesh;
  steady_flow_plan *plan;
  EXPECT_OK(dg_mesh_sphere(&(dg_sphere){cells, .order = 3, .radius = 6.37122e6}, &mesh));
  EXPECT_OK(steady_flow_create(mesh, &plan));
  const sample q = new_sample(steady_flow_space_V(plan), 3, 4);
  EXPECT_OK(steady_flow_start(plan, q.field));
  for (int step = 0; step < integer_from(argv[2]) * steps_a_day; step++)
    EXPECT_OK(steady_flow_step(plan, q.field, 86400.0 / steps_a_day));
  double l2, lost;
  EXPECT_OK(steady_flow_errors(plan, q.field, &l2, &lost));
#ifdef SINGLE_PRECISION
  EXPECT_NEAR(l2 / wanted, 1, 0.02);
  EXPECT_NEAR(lost, 0, 1e-5);
#else
  EXPECT_NEAR(l2 / wanted, 1, 5e-4);
  EXPECT_NEAR(lost, 0, 1e-13);
#endif
  free_samples();
  steady_flow_destroy(plan);
  dg_mesh_destroy(mesh);
}
