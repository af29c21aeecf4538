// A mapping of a boundary group holds for the plans that are created after it.
// RUN: %{run} %s %S/Inputs/slope.dg
#include "mapping.h"
#include "runtime/Inputs/plate.h"

int main(void) {
  dg_mesh *mesh = new_plate(DG_QUAD, "wall", "open");
  mapping_plan *earlier, *later;
  EXPECT_OK(mapping_create(mesh, 0, &earlier));
  EXPECT_OK(dg_mesh_map_boundary(mesh, "y_high", "wall"));
  EXPECT_OK(mapping_create(mesh, 0, &later));

  double lengths[2];
  EXPECT_OK(mapping_lengths(later, lengths));
  EXPECT(fabs(lengths[0] - 6) < 1e-13 && lengths[1] == 0);
  EXPECT_OK(mapping_lengths(earlier, lengths));
  EXPECT(fabs(lengths[0] - 3) < 1e-13 && fabs(lengths[1] - 3) < 1e-13);
  mapping_destroy(later);
  mapping_destroy(earlier);
  dg_mesh_destroy(mesh);
}
