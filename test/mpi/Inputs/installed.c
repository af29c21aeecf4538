// Calls each optional library once.
#include <dg_checkpoint.h>
#include <dg_mpi.h>
#include <stdio.h>

#include "state.h"

int main(void) {
  MPI_Init(NULL, NULL);
  const dg_box square = {DG_QUAD, {4, 4}, .high = {1, 1}, .periodic = {true, true}};
  dg_mesh *whole, *mesh;
  state_plan *plan;
  dg_field *u;
  if (dg_mesh_box(&square, &whole) || dg_mesh_scatter_mpi(MPI_COMM_WORLD, whole, &mesh) ||
      state_create(mesh, 0, &plan) || dg_field_create(state_space_V(plan), 1, &u) ||
      dg_checkpoint_write("u.h5", &(dg_checkpoint_entry){"u", u, 0, 0}, 1))
    return fprintf(stderr, "%s\n", dg_error());
  return MPI_Finalize();
}
