// Checks calculus.dg on Gmsh files, given the area and the length of the rim. Two files are the unit sphere, of which
// the second has elements of half the size.
#include "calculus.h"

#include "Inputs/expect.h"

static void check(const char *path, double wanted_area, double wanted_rim, double errors[4]) {
  dg_mesh *mesh;
  calculus_plan *plan;
  EXPECT_OK(dg_mesh_read(path, &mesh));
  EXPECT_OK(dg_mesh_map_boundary(mesh, NULL, "wall"));
  EXPECT_OK(calculus_create(mesh, &plan));
  dg_mesh_destroy(mesh);
  double area, rim, r[5];
  EXPECT_OK(calculus_measure(plan, &area, &rim));
  EXPECT_NEAR(area, wanted_area, 1e-4);
  EXPECT_NEAR(rim, wanted_rim, 1e-4);
  EXPECT_OK(calculus_identities(plan, r));
  for (int i = 0; i < 5; i++) EXPECT_NEAR(r[i], 0, i < 2 ? 0 : 1e-11);
  EXPECT_OK(calculus_on_sphere(plan, errors));
  calculus_destroy(plan);
}

int main(int argc, char **argv) {
  EXPECT(argc == 4 || argc == 5);
  double errors[2][4];
  for (int i = 3; i < argc; i++) check(argv[i], strtod(argv[1], NULL), strtod(argv[2], NULL), errors[i - 3]);
  // Polynomials of degree 4 converge at order 5, and each derivative costs one.
  const int orders[] = {4, 3, 4, 5};
  for (int i = 0; argc == 5 && i < 4; i++) EXPECT(log2(errors[0][i] / errors[1][i]) > orders[i] - 0.7);
}
