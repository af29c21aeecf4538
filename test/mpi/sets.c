// A reduction over a set takes in the ranks that share it. The three ranks have 0, 1 and 2 particles, and 4 species.
//
// RUN: %{set-up}
// RUN: build %s census %S/Inputs/sets.dg && %{mpirun} 3 ./sets
#include "census.h"
#include "mpi/Inputs/spread.h"

static dg_field *ones(const dg_space *space) {
  const sample made = new_sample(space, 0, 1);
  for (int64_t i = 0; i < made.size; i++) made.values[i] = 1;
  return stored(made).field;
}

int main(void) {
  start_mpi();
  dg_mesh *mesh;
  census_plan *plan;
  EXPECT_OK(dg_mesh_box_mpi(MPI_COMM_WORLD, &(dg_box){DG_QUAD, {6, 2}, .high = {3, 1}}, &mesh));
  EXPECT_OK(census_create(mesh, rank, 4, &plan));
  const dg_space *species = census_space_Species(plan);
  dg_field *u = ones(census_space_V(plan)), *p = ones(census_space_Particles(plan)), *s = ones(species);
  double found[3];
  EXPECT_OK(dg_set_share_mpi(MPI_COMM_SELF, species));
  EXPECT_OK(census_totals(plan, u, p, s, found));
  EXPECT_NEAR(found[0], 3, 1e-14);
  EXPECT(found[1] == 3 && found[2] == 4);

  EXPECT_OK(dg_set_share_mpi(MPI_COMM_WORLD, species));
  EXPECT_OK(census_totals(plan, u, p, s, found));
  EXPECT(found[2] == 12);
  free_samples();
  census_destroy(plan);
  dg_mesh_destroy(mesh);
  MPI_Finalize();
}
