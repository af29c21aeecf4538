// An object for a processor that this one is not is refused before any of its instructions runs.
// REQUIRES: x86-64 && !fma4
// RUN: %{run} %s %S/Inputs/slope.dg --cpu=bdver2
#include "processor.h"
#include "runtime/Inputs/plate.h"

int main(void) {
  dg_mesh *mesh = new_plate(DG_QUAD, "wall", "open");
  processor_plan *plan;
  EXPECT_ERROR(processor_create(mesh, 0, &plan), DG_ERROR_UNSUPPORTED,
               "which this one lacks; compile it with another --cpu");
  EXPECT(plan == NULL && processor_space_V(plan) == NULL);
  EXPECT_ERROR(processor_slope(plan, NULL, NULL), DG_ERROR_ARGUMENT, "the plan is NULL");
  processor_destroy(plan);
  dg_mesh_destroy(mesh);
}
