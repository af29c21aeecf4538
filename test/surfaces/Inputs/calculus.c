// Checks calculus.dg on a Gmsh file: the area and the length of the rim are given, and a closed one is the unit sphere.
#include "calculus.h"

#include "Inputs/expect.h"

int main(int argc, char **argv) {
  EXPECT(argc == 4);
  dg_mesh *mesh;
  calculus_plan *plan;
  EXPECT_OK(dg_mesh_read(argv[1], &mesh));
  EXPECT_OK(dg_mesh_map_boundary(mesh, NULL, "wall"));
  EXPECT_OK(calculus_create(mesh, &plan));
  dg_mesh_destroy(mesh);
  double area, rim, r[5];
  EXPECT_OK(calculus_measure(plan, &area, &rim));
  EXPECT_NEAR(area, strtod(argv[2], NULL), 1e-4);
  EXPECT_NEAR(rim, strtod(argv[3], NULL), 1e-4);
  EXPECT_OK(calculus_identities(plan, r));
  for (int i = 0; i < 5; i++) EXPECT_NEAR(r[i], 0, i < 2 ? 0 : 1e-11);
  EXPECT_OK(calculus_on_sphere(plan, r));
  // Elements of size 0.3 at order 4 give about 0.3^4 for a slope, and a power more or less for the others.
  const double bounds[] = {8e-3, 3e-2, 8e-3, 2e-3};
  for (int i = 0; rim == 0 && i < 4; i++) EXPECT_NEAR(r[i], 0, bounds[i]);
  calculus_destroy(plan);
}
