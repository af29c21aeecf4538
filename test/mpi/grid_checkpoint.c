// Three ranks save fields on a split grid, and two ranks, one rank and a process by itself read them.
//
// REQUIRES: dg-checkpoint
// RUN: %{set-up} && packages=(dg-checkpoint)
// RUN: build %s gridded %S/../checkpoint/Inputs/gridded.dg && %{mpirun} 3 ./grid_checkpoint
#include "checkpoint/Inputs/on_grids.h"
#include "mpi/Inputs/spread.h"

static dg_grid split_among(MPI_Comm comm, dg_grid grid) {
  EXPECT_OK(dg_grid_split_mpi(comm, &grid));
  return grid;
}

int main(void) {
  start_mpi();
  MPI_Comm two_and_one;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 1, rank, &two_and_one);
  const dg_grid among_all = split_among(MPI_COMM_WORLD, conf);
  write_state("three.h5", state_on(among_all, vel));
  expect_state("three.h5", state_on(split_among(two_and_one, conf), vel));
  expect_state("three.h5", state_on(conf, vel));

  if (rank == 0) write_state("alone.h5", state_on(conf, vel));
  MPI_Barrier(MPI_COMM_WORLD);
  expect_state("alone.h5", state_on(among_all, vel));

  const state turned = state_on(split_among(MPI_COMM_WORLD, (dg_grid){{6}, {0}, {2}}), (dg_grid){{4}, {-3}, {3}});
  EXPECT_ERROR_ON_ALL(dg_checkpoint_read("three.h5", turned.entries, 1), DG_ERROR_MESH, "axis 0 has 4 cells, not 6");
  gridded_destroy(turned.plan);
  free_samples();
  MPI_Comm_free(&two_and_one);
  MPI_Finalize();
}
