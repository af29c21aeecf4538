// Makes a plan on a Gmsh file.
#include "create.h"

#include "Inputs/expect.h"

int main(int argc, char **argv) {
  dg_mesh *mesh;
  create_plan *plan;
  EXPECT(argc == 2);
  EXPECT_OK(dg_mesh_read(argv[1], &mesh));
  const dg_status status = create_create(mesh, &plan);
  if (status == DG_OK) create_destroy(plan);
  dg_mesh_destroy(mesh);
  if (status != DG_OK) FAIL("\"%s\"", dg_error());
}
