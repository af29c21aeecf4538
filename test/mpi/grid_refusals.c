// Every rank learns of a mistake in how a grid is split, even of one that another rank made.
//
// RUN: %{set-up}
// RUN: build %s refusals %S/../grids/Inputs/refusals.dg && %{mpirun} 2 ./grid_refusals
#include "mpi/Inputs/spread.h"
#include "refusals.h"

static const dg_grid line = {{3}, {0}, {1}}, square = {{2, 5}, {-1, -1}, {1, 1}};

static dg_status create(dg_grid conf, dg_grid vel) {
  refusals_plan *plan = NULL;
  EXPECT_OK(dg_grid_split_mpi(MPI_COMM_WORLD, &conf));
  const dg_status status = refusals_create(&conf, &vel, &plan);
  if (status == DG_OK)
    EXPECT_ERROR(dg_set_share_mpi(MPI_COMM_WORLD, refusals_space_Z(plan)), DG_ERROR_ARGUMENT, "Z is on a grid");
  refusals_destroy(plan);
  return status;
}

#define EXPECT_DIFFERENT(...) EXPECT_ERROR(create(__VA_ARGS__), DG_ERROR_ARGUMENT, "were given different grids")

int main(void) {
  start_mpi();
  EXPECT_OK(create(line, square));
  EXPECT_DIFFERENT((dg_grid){{3 + rank}, {0}, {1}}, square);
  EXPECT_DIFFERENT((dg_grid){{3}, {0}, {1}, {rank}}, square);
  EXPECT_DIFFERENT((dg_grid){{3}, {rank}, {rank + 1}}, square); // each describes its own slab
  EXPECT_DIFFERENT((dg_grid){{2}, .faces = {(double[]){0, 1 + rank, 3}}}, square);
  EXPECT_DIFFERENT(line, (dg_grid){{2, 5}, {-1, -1}, {1, 1 + rank}});
  EXPECT_ERROR(create((dg_grid){{1}, {0}, {1}}, square), DG_ERROR_ARGUMENT, "too few for 2 ranks");

  dg_grid later = square;
  EXPECT_ERROR(dg_grid_split_mpi(MPI_COMM_WORLD, rank ? NULL : &later), DG_ERROR_ARGUMENT, "the grid is NULL");
  EXPECT_OK(dg_grid_split_mpi(MPI_COMM_WORLD, &later));
  EXPECT_ERROR(create(line, later), DG_ERROR_ARGUMENT, "the grid Vel is split among ranks");
  MPI_Finalize();
}
