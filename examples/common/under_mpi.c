#include <dg_mpi.h>
#include <stdio.h>

#include "check.h"
#include "ranks.h"

static int rank;

// libdg calls MPI only from the thread that calls it.
void start_ranks(int *argc, char ***argv) {
  int provided;
  MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank > 0 && !freopen("/dev/null", "w", stdout)) fail("cannot silence rank %d", rank);
}

void stop_ranks(void) { MPI_Finalize(); }
bool is_first_rank(void) { return rank == 0; }

dg_mesh *open_mesh(const char *path, const dg_box *box) {
  dg_mesh *mesh;
  check(path ? dg_mesh_read_mpi(MPI_COMM_WORLD, path, &mesh) : dg_mesh_box_mpi(MPI_COMM_WORLD, box, &mesh));
  return mesh;
}

int64_t sum_over_ranks(int64_t own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  return own;
}

void maximum_over_ranks(double *values, int count) {
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}
