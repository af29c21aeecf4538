// Each element of a periodic square sums the tags of its four neighbours, at six points each.
//
// REQUIRES: ptxas
// RUN: %{set-up}
// RUN: build %s stacks %S/Inputs/columns.dg --target=cuda && %{with-simulator} %{mpirun} 2 ./columns
#include "mpi/Inputs/spread.h"
#include "stacks.h"

enum { SIDE = 30 };

static double tag_at(int64_t x, int64_t y) { return (double)((y + SIDE) % SIDE * SIDE + (x + SIDE) % SIDE + 1); }

int main(void) {
  start_mpi();
  dg_mesh *mesh;
  stacks_plan *plan;
  EXPECT_OK(dg_mesh_box_mpi(MPI_COMM_WORLD, &(dg_box){DG_QUAD, {SIDE, SIDE}, .high = {1, 1}, .periodic = {true, true}},
                            &mesh));
  EXPECT_OK(stacks_create(mesh, &plan));
  const sample c = new_sample(stacks_space_C(plan), 0, 1), sums = new_sample(stacks_space_Omega(plan), 0, 1);
  for (int64_t e = 0; e < sums.size; e++) c.values[3 * e + 1] = (double)sums.tags[e];
  EXPECT_OK(stacks_across(plan, stored(c).field, sums.field));
  const double *found = fetch(sums);
  for (int64_t e = 0; e < sums.size; e++) {
    const int64_t x = (sums.tags[e] - 1) % SIDE, y = (sums.tags[e] - 1) / SIDE;
    EXPECT_NEAR(found[e], 6 * (tag_at(x - 1, y) + tag_at(x + 1, y) + tag_at(x, y - 1) + tag_at(x, y + 1)), 1e-9);
  }
  MPI_Finalize();
}
