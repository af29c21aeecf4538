// Prints what a plan makes of a mesh file, or why there is none. With SPREAD, the mesh is spread over MPI's ranks.
//
//   measure FILE [GROUP=KIND | =KIND]...
#include "measure.h"

#ifdef SPREAD
#include "mpi/Inputs/spread.h"
#else
#include "Inputs/expect.h"
static const int rank = 0;
#endif

static dg_status measure(dg_mesh *mesh, char **mappings, double found[6]) {
  dg_status status = DG_OK;
  for (char **mapping = mappings; !status && *mapping; mapping++) {
    char *kind = strchr(*mapping, '=');
    *kind++ = 0;
    status = dg_mesh_map_boundary(mesh, **mapping ? *mapping : NULL, kind);
  }
  measure_plan *plan = NULL;
  if (!status) status = measure_create(mesh, &plan);
  if (!status) status = measure_sizes(plan, found);
  measure_destroy(plan);
  return status;
}

int main(int argc, char **argv) {
  EXPECT(argc > 1);
  dg_mesh *mesh;
#ifdef SPREAD
  start_mpi();
  dg_status status = dg_mesh_read_mpi(MPI_COMM_WORLD, argv[1], &mesh);
#else
  dg_status status = dg_mesh_read(argv[1], &mesh);
#endif
  static const char *const names[] = {"volume", "wall", "plate", "inflow", "outflow", "periodic"};
  double found[6] = {0};
  if (!status) status = measure(mesh, argv + 2, found);
  if (status && !rank) printf("refused: %s", dg_error());
  for (int i = 0; !rank && i < 6; i++)
    if (found[i] != 0) printf("%s%s %.5g", i ? ", " : "", names[i], found[i]);
  if (!rank) puts(".");
  dg_mesh_destroy(mesh);
#ifdef SPREAD
  MPI_Finalize();
#endif
}
