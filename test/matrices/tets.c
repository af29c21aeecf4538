// A tet's matrices are split by several mirrors, and what is folded may overwrite its input. They stay exact for
// polynomials, on any symmetric nodes.
// RUN: for order in 2 3 4 5; do %{run} %s %S/Inputs/tets.dg -D P=$order -- 1e-11 || exit; done
// RUN: %{run} %s %S/Inputs/tets.dg -D TET=lobatto -- 1e-11
// RUN: %{run} %s %S/Inputs/tets.dg -D P=4 --precision=f32 -- 1e-3
//
// Four products of 10 by 5 take 380 flops at most, and two rounds of sums take 40 before them and 80 after. One mirror
// would leave two of 20 by 10, which take 780.
// RUN: dgc %S/Inputs/tets.dg -o %t.o --report | FileCheck %s
// CHECK: kernel only_trace: {{.*}} and {{[34][0-9][0-9]|500}} flops per item
#include "tets.h"

#include "Inputs/expect.h"

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const double tolerance = strtod(argv[1], NULL);
  dg_mesh *mesh;
  EXPECT_OK(dg_mesh_box(&(dg_box){DG_TET, {2, 3, 2}, .high = {1, 1, 1}, .periodic = {true, true, true}}, &mesh));
  tets_plan *plan;
  EXPECT_OK(tets_create(mesh, &plan));
  double error;
  EXPECT_OK(tets_spent(plan, &error));
  EXPECT_NEAR(error, 0, tolerance);
  EXPECT_OK(tets_read_again(plan, &error));
  EXPECT_NEAR(error, 0, tolerance);
  tets_destroy(plan);
  dg_mesh_destroy(mesh);
}
