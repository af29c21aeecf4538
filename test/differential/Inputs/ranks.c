// What ranks.py needs of MPI, whose handles have no type that Python can know.
#include <dg_mpi.h>

int start_ranks(void) {
  int provided, rank;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void broadcast(void *bytes, int count, int root) { MPI_Bcast(bytes, count, MPI_BYTE, root, MPI_COMM_WORLD); }

dg_status create_part(const dg_mesh_arrays *arrays, const int64_t *node_numbers, dg_mesh **mesh) {
  return dg_mesh_create_mpi(MPI_COMM_WORLD, arrays, node_numbers, mesh);
}

dg_status scatter(const dg_mesh *whole, dg_mesh **mesh) { return dg_mesh_scatter_mpi(MPI_COMM_WORLD, whole, mesh); }

dg_status share(bool is_shared, const dg_space *set) {
  return dg_set_share_mpi(is_shared ? MPI_COMM_WORLD : MPI_COMM_SELF, set);
}

dg_status split(dg_grid *grid) { return dg_grid_split_mpi(MPI_COMM_WORLD, grid); }
