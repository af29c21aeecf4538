// Three ranks save stacked fields, and two ranks, one rank and a process by itself read them.
//
// REQUIRES: dg-checkpoint
// RUN: %{set-up} && packages=(dg-checkpoint)
// RUN: build %s stacks %S/../output/Inputs/stacks.dg && %{mpirun} 3 ./stacked_checkpoint
#include "checkpoint/Inputs/on_stacks.h"
#include "mpi/Inputs/spread.h"

static state state_among(MPI_Comm comm) {
  dg_mesh *whole = mixed_mesh(), *part;
  EXPECT_OK(dg_mesh_scatter_mpi(comm, whole, &part));
  dg_mesh_destroy(whole);
  return state_on(part);
}

int main(void) {
  start_mpi();
  MPI_Comm two_and_one;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 1, rank, &two_and_one);
  write_state("three.h5", state_among(MPI_COMM_WORLD));
  expect_state("three.h5", state_among(two_and_one));
  expect_state("three.h5", state_on(mixed_mesh()));

  if (rank == 0) write_state("alone.h5", state_on(mixed_mesh()));
  MPI_Barrier(MPI_COMM_WORLD);
  expect_state("alone.h5", state_among(MPI_COMM_WORLD));

  stacks_plan *plan = state_among(MPI_COMM_WORLD).plan;
  const dg_checkpoint_entry taller = {"q", new_sample(stacks_space_Interfaces(plan), 0, 2).field};
  EXPECT_ERROR_ON_ALL(dg_checkpoint_read("three.h5", &taller, 1), DG_ERROR_ARGUMENT, "3 levels), not (");
  stacks_destroy(plan);
  free_samples();
  MPI_Comm_free(&two_and_one);
  MPI_Finalize();
}
