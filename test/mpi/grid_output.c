// Three ranks write a split grid, and slices along and across the axis that they split.
//
// RUN: %{set-up} && mkdir out
// RUN: build %s phase %S/../output/Inputs/phase.dg && %{mpirun} 3 ./grid_output
// RUN: %{python} %S/../output/Inputs/read_slices.py pvtu 1e-12 | FileCheck %s
//
// CHECK:      cube: 3 pieces
// CHECK-NEXT: cube_at_x: 1 pieces
// CHECK:      space: 3 pieces
// CHECK-NEXT: velocity_000000: 1 pieces
#include "mpi/Inputs/spread.h"
#include "output/Inputs/slices.h"

int main(void) {
  start_mpi();
  dg_grid split = conf;
  EXPECT_OK(dg_grid_split_mpi(MPI_COMM_WORLD, &split));
  const fields all = fields_on(&split, &vel);
  write_slices(all);

  const dg_output own = {"f", all.f, .slice = &(dg_slice){{true}, {rank}}},
                  outside = {"f", all.f, .slice = &(dg_slice){{true}, {2 * rank}}};
  EXPECT_ERROR_ON_ALL(dg_vtu_write("out/refused.vtu", &own, 1), DG_ERROR_ARGUMENT, "different outputs or slices");
  EXPECT_ERROR_ON_ALL(dg_vtu_write("out/refused.vtu", &outside, 1), DG_ERROR_ARGUMENT, "is at 4 on axis 0");
  free_samples();
  phase_destroy(all.plan);
  MPI_Finalize();
}
