// Times a right-hand side on one machine in three ways, which take turns so that its moods touch them alike: rank 0
// alone with a thread for each rank; all ranks on bricks; all ranks on the parts of METIS. Ranks must not be bound.
//
//   ranks_time hex|tet CELLS ROUNDS
#include <dg_mpi.h>
#include <math.h>
#include <omp.h>
#include <unistd.h>

#include "gas_box.h"

enum { THREADS, BRICKS, METIS, WAYS, RUNS_IN_A_TURN = 4 };

static int rank, rank_count;

// Without spinning, which would take a core from the threads.
static void wait_for_all(void) {
  MPI_Request barrier;
  MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
  for (int is_done = 0; !is_done; usleep(is_done ? 0 : 5000)) MPI_Test(&barrier, &is_done, MPI_STATUS_IGNORE);
}

static void create_gases(dg_box cube, gas gases[WAYS]) {
  dg_mesh *meshes[WAYS] = {0};
  if (rank == 0) check(dg_mesh_box(&cube, &meshes[THREADS]));
  check(dg_mesh_box_mpi(MPI_COMM_WORLD, &cube, &meshes[BRICKS]));
  check(dg_mesh_scatter_mpi(MPI_COMM_WORLD, meshes[THREADS], &meshes[METIS]));
  for (int way = WAYS - 1; way >= 0 && meshes[way]; way--) {
    omp_set_num_threads(way == THREADS ? rank_count : 1);
    gases[way] = create_gas(meshes[way]);
    dg_mesh_destroy(meshes[way]);
  }
}

// Returns its best time.
static double take_turn(gas *own, int way) {
  double best = INFINITY;
  omp_set_num_threads(way == THREADS ? rank_count : 1);
  for (int run = 0; own->plan && run < RUNS_IN_A_TURN; run++) {
    const double start = MPI_Wtime();
    run_rhs(own);
    if (way != THREADS) MPI_Barrier(MPI_COMM_WORLD);
    best = fmin(best, MPI_Wtime() - start);
  }
  omp_pause_resource_all(omp_pause_soft);
  wait_for_all();
  return best;
}

int main(int argc, char **argv) {
  if (argc != 4) fail("usage: ranks_time hex|tet CELLS ROUNDS");
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  gas gases[WAYS] = {0};
  create_gases(periodic_cube(argv[1], argv[2]), gases);
  wait_for_all();

  double best[WAYS] = {INFINITY, INFINITY, INFINITY};
  for (long round = strtol(argv[3], NULL, 10); round > 0; round--)
    for (int way = 0; way < WAYS; way++) best[way] = fmin(best[way], take_turn(&gases[way], way));
  if (rank == 0)
    printf("%d threads: %.2f ns per DoF; %d ranks take %.3f times that on bricks, and %.3f on the parts of METIS\n",
           rank_count, 1e9 * best[THREADS] / (double)gases[THREADS].dofs, rank_count, best[BRICKS] / best[THREADS],
           best[METIS] / best[THREADS]);
  for (int way = 0; way < WAYS; way++) destroy_gas(gases[way]);
  MPI_Finalize();
}
