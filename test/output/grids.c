// Fields on grids with unequal cells, and slices of them, read back by VTK. The values reach 100.
//
// RUN: rm -rf %t && mkdir -p %t/out && cd %t
// RUN: with() { dgc %S/Inputs/phase.dg -o phase.o "$@" && %{cc} -I. %s phase.o %{libdg} -o write; }
// RUN: with && ./write && %{python} %S/Inputs/read_slices.py vtu 1e-12 | FileCheck %s
// RUN: %if ptxas %{ with --target=cuda --precision=f32 && %{with-simulator} ./write && \
// RUN:   %{python} %S/Inputs/read_slices.py vtu 2e-4 %}
// RUN: not ls out/refused*
//
// CHECK: cube: 1 pieces of vtkLagrangeHexahedron
// CHECK: on_faces: 1 pieces of vtkLagrangeQuadrilateral
// CHECK: line: 1 pieces of vtkLagrangeCurve
#include "output/Inputs/slices.h"

static void expect_refused(dg_output first, dg_output second, const char *words) {
  EXPECT_ERROR(dg_vtu_write("out/refused.vtu", (dg_output[]){first, second}, 2), DG_ERROR_ARGUMENT, words);
}

static void expect_slice_refused(fields all, dg_slice slice, const char *words) {
  expect_refused((dg_output){"e", all.e}, (dg_output){"f", all.f, .slice = &slice}, words);
}

int main(void) {
  const fields all = fields_on(&conf, &vel);
  write_slices(all);

  const dg_output e = {"e", all.e};
  expect_refused(e, (dg_output){"f", all.f}, "\"f\" extends along 4 axes of Phase, and a file takes 1 to 3");
  expect_slice_refused(all, (dg_slice){{true, true, true, true}}, "extends along 0 axes");
  expect_slice_refused(all, (dg_slice){{[4] = true}}, "fixes axis 4, but the last axis of Phase is 3");
  expect_slice_refused(all, (dg_slice){{true}, {3.5}}, "is at 3.5 on axis 0 of Phase, which goes from 0 to 3");
  expect_slice_refused(all, (dg_slice){{true}, {NAN}}, "is at nan on axis 0");
  expect_slice_refused(all, (dg_slice){{true}}, "\"e\" and \"f\" extend along 2 and 3 axes");
  expect_slice_refused(all, (dg_slice){{[1] = true, [3] = true}}, "axis 1 of \"e\" and axis 2 of \"f\" have different");
  expect_refused(e, (dg_output){"g", field_on(dg_space_faces(phase_space_X(all.plan)), 1)}, "lies on faces");
  expect_refused(e, (dg_output){"g", field_on(phase_space_Counted(all.plan), 1)}, "whose points have no place");

  dg_grid moved = conf;
  moved.high[1] = 2.5;
  const fields same = fields_on(&conf, &vel), other = fields_on(&moved, &vel);
  EXPECT_OK(dg_vtu_write("out/two_plans.vtu", (dg_output[]){e, {"again", same.e}}, 2));
  expect_refused(e, (dg_output){"again", other.e}, "axis 1 of \"e\" and axis 1 of \"again\" have different cells");
  free_samples();
  phase_destroy(all.plan);
  phase_destroy(same.plan);
  phase_destroy(other.plan);
}
