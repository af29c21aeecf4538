// long_waves CELLS: prints the error of the gravity wave example's model against linear theory, after 300 s.
#include "long_waves.h"
#include "Inputs/samples.h"

static void test_adjustment(long_waves_plan *plan) {
  for (int T = 220; T <= 310; T += 30)
    for (int quarters = 0; quarters <= 6; quarters++) {
      double found;
      EXPECT_OK(long_waves_recover(plan, T, 0.8, quarters / 4., &found));
      EXPECT_NEAR(found, T, 1e-10);
    }
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const int cells = integer_from(argv[1]), steps = 10 * cells;
  const double end = 300, warmth = 1e-3;
  dg_mesh *mesh;
  long_waves_plan *plan;
  EXPECT_OK(dg_mesh_sphere(&(dg_sphere){cells, .order = 3, .radius = 6.37122e6 / 125}, &mesh));
  EXPECT_OK(long_waves_create(mesh, &plan));
  test_adjustment(plan);
  dg_field *q[2], *W[2], *heights = new_sample(long_waves_space_Interfaces(plan), 0, 1).field;
  for (int i = 0; i < 2; i++) {
    q[i] = new_sample(long_waves_space_Layers(plan), 0, 6).field;
    W[i] = new_sample(long_waves_space_Interfaces(plan), 0, 1).field;
    EXPECT_OK(long_waves_start(plan, q[i], W[i], heights, warmth, 0));
  }
  double rate, nu, error;
  EXPECT_OK(long_waves_stiffness(plan, q[0], &rate, &nu));
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < 3; i++) EXPECT_OK(long_waves_iterate(plan, q[0], W[0], q[1], W[1], end / steps / 2));
    EXPECT_OK(long_waves_finish(plan, q[0], W[0], q[1], W[1], nu * end / steps));
  }
  EXPECT_OK(long_waves_compare(plan, q[0], W[0], warmth, end, &error));
  printf("error: %g\n", error);
  free_samples();
  long_waves_destroy(plan);
  dg_mesh_destroy(mesh);
}
