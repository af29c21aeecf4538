// A function that fails on one rank stops the kernel on all of them, before any waits for a halo.
//
// RUN: %{set-up}
// RUN: build %s filter %S/Inputs/filter.dg && %{mpirun} 3 ./externs
#include "filter.h"
#include "mpi/Inputs/spread.h"

static int calls, failing_rank = 1;

int weigh(void *context, const double *u, double *weight) {
  (void)context, (void)u;
  calls++;
  *weight = 3;
  return rank == failing_rank ? 5 : 0;
}

static double three(const double x[3], int component) { return zero(x, component) + 3; }

int main(void) {
  start_mpi();
  dg_mesh *mesh;
  filter_plan *plan;
  EXPECT_OK(dg_mesh_box_mpi(MPI_COMM_WORLD, &(dg_box){DG_LINE, {9}, .high = {1}, .periodic = {true}}, &mesh));
  EXPECT_OK(filter_create(mesh, &plan));
  const sample u = new_sample(filter_space_V(plan), 1, 1);
  EXPECT_ERROR_ON_ALL(filter_filter(plan, u.field), DG_ERROR_EXTERN, "the function weigh returned 5 (on rank 1)");
  EXPECT(calls == 1 && distance_from(u, zero) == 0);

  failing_rank = -1;
  EXPECT_OK(filter_filter(plan, u.field));
  EXPECT(calls == 3 && distance_from(u, three) == 0);
  free_samples();
  filter_destroy(plan);
  dg_mesh_destroy(mesh);
  MPI_Finalize();
}
