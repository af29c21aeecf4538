// Ranks give the answer of one process on the sphere, also at the cube's corners; and write and restore it.
//
// REQUIRES: dg-checkpoint
// RUN: %{set-up} && packages=(dg-checkpoint)
// RUN: build %s globe %S/../surfaces/Inputs/globe.dg && %{mpirun} 3 ./sphere 3 && %{mpirun} 7 ./sphere 1
// RUN: %{mpirun} 3 ./sphere 4 && %{python} %S/../surfaces/Inputs/read_globe.py globe.pvtu 96
// RUN: %if ptxas %{ build %s globe %S/../surfaces/Inputs/globe.dg --target=cuda %}
// RUN: %{with-simulator} %{mpirun} 3 ./sphere 2
#include <dg_checkpoint.h>

#include "globe.h"
#include "mpi/Inputs/spread.h"

enum { POINTS = 16, COMPONENTS = 4, VALUES = POINTS * COMPONENTS };

typedef struct {
  globe_plan *plan;
  sample q, smoothed;
} run;

static run run_on(const dg_mesh *mesh) {
  run made;
  EXPECT_OK(globe_create(mesh, &made.plan));
  made.q = new_sample(globe_space_V(made.plan), 3, COMPONENTS);
  made.smoothed = new_sample(globe_space_V(made.plan), 3, COMPONENTS);
  EXPECT_OK(globe_start(made.plan, made.q.field));
  for (int step = 0; step < 3; step++) EXPECT_OK(globe_step(made.plan, made.q.field, 100));
  EXPECT_OK(globe_smooth(made.plan, made.q.field, made.smoothed.field));
  fetch(made.q), fetch(made.smoothed);
  return made;
}

// The whole sphere's elements are in the order of their tags. The momentum reaches 1e5.
static void expect_part_of(sample whole, sample own, double tolerance) {
  EXPECT(over_ranks(MPI_SUM, (double)own.size) == (double)whole.size);
  for (int64_t i = 0; i < own.size * COMPONENTS; i++)
    EXPECT_NEAR(own.values[i], whole.values[(own.tags[i / COMPONENTS] - 1) * VALUES + i % VALUES], tolerance);
}

static void check_files(run whole, run own) {
  const dg_output outputs[] = {{"depth", own.q.field, 0, 1}, {"momentum", own.q.field, 1, 3}};
  EXPECT_OK(dg_vtu_write("globe.pvtu", outputs, 2));
  EXPECT_OK(dg_checkpoint_write("globe.h5", &(dg_checkpoint_entry){"q", own.q.field}, 1));
  const sample restored = new_sample(globe_space_V(whole.plan), 3, COMPONENTS);
  EXPECT_OK(dg_checkpoint_read("globe.h5", &(dg_checkpoint_entry){"q", restored.field}, 1));
  fetch(restored);
  expect_part_of(restored, own.q, 0);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  start_mpi();
  const dg_sphere earth = {integer_from(argv[1]), 3, 6.37122e6};
  dg_mesh *whole, *parts[2];
  EXPECT_OK(dg_mesh_sphere(&earth, &whole));
  EXPECT_OK(dg_mesh_sphere_mpi(MPI_COMM_WORLD, &earth, &parts[0]));
  EXPECT_OK(dg_mesh_scatter_mpi(MPI_COMM_WORLD, whole, &parts[1]));
  const run alone = run_on(whole);
  for (int k = 0; k < 2; k++) {
    const run own = run_on(parts[k]);
    expect_part_of(alone.q, own.q, 1e-8);
    expect_part_of(alone.smoothed, own.smoothed, 1e-5);
    check_files(alone, own);
  }
  EXPECT_ERROR_ON_ALL(dg_mesh_sphere_mpi(MPI_COMM_WORLD, &(dg_sphere){2 + (rank == 1)}, parts), DG_ERROR_ARGUMENT,
                      "the sphere differs from rank 0's");
  MPI_Finalize();
}
