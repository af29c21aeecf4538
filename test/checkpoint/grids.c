// Fields on grids come back, but only onto the same cells and in the same basis.
//
// RUN: rm -rf %t && mkdir %t && cd %t && dgc %S/Inputs/gridded.dg -o gridded.o
// RUN: %{cc} -I. %s gridded.o $(pkg-config --cflags --libs dg-checkpoint) -o grids && ./grids
//
// The file is as the manual says, and a position is covered by a checksum.
// RUN: %{python} -c 'import h5py; f = h5py.File("a.h5", "r+"); \
// RUN:   print(f.attrs["version"], f["f"].attrs["recipe"].decode(), *f["f/axis0"], f["f/items/values"].shape); \
// RUN:   print(f["charges"].attrs["recipe"].decode(), *f["charges"]); f["f/axis1"][2] += 1e-9' | FileCheck %s
// CHECK:      2 modal, serendipity(1, 1) * serendipity(1, 2), on axis x axis 0.0 0.5 1.0 1.5 2.0 (24, 6, 2)
// CHECK-NEXT: one point per item, on axis x 6 axis0 items
// RUN: not ./grids read 2>&1 | grep '"/f/axis1" does not match its checksum'
#include "checkpoint/Inputs/on_grids.h"

static void expect_grids_refused(dg_grid first, dg_grid second, const char *words) {
  const state other = state_on(first, second);
  EXPECT_ERROR(dg_checkpoint_read("a.h5", other.entries, FIELDS), DG_ERROR_MESH, words);
  gridded_destroy(other.plan);
}

static void expect_space_refused(const char *name, const dg_space *space, const char *words) {
  const dg_checkpoint_entry entry = {name, new_sample(space, 0, 2).field};
  EXPECT_ERROR(dg_checkpoint_read("a.h5", &entry, 1), DG_ERROR_ARGUMENT, words);
}

static void test_spaces(void) {
  gridded_plan *plan = state_on(conf, vel).plan;
  expect_space_refused("f", gridded_space_Turned(plan), "not (modal, serendipity(1, 2) * serendipity(1, 1), on axis");
  expect_space_refused("f", gridded_space_Serendipity(plan),
                       "not (modal, order 2, 2 axes, serendipity, on axis x axis)");
  expect_space_refused("charges", gridded_space_Phase(plan), "on axis x 6), not (one point per item, on axis x axis)");
  expect_space_refused("charges", gridded_space_Table(plan), "not (one point per item, times 6)");
  expect_space_refused("weights", gridded_space_Kinds(plan), "on axis), not (one point per item)");
  const dg_checkpoint_entry faces = {"f", new_sample(dg_space_faces(gridded_space_Q(plan)), 0, 1).field};
  EXPECT_ERROR(dg_checkpoint_write("b.h5", &faces, 1), DG_ERROR_ARGUMENT, "\"f\" lies on faces");
  gridded_destroy(plan);
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc == 1) write_state("a.h5", state_on(conf, vel));
  expect_state("a.h5", state_on(conf, vel));
  // The same cells, given in the other way, to within rounding, and no longer periodic.
  expect_state("a.h5", state_on((dg_grid){{4}, .faces = {(const double[]){1e-16, 0.5, 1, 1.5 + 1e-15, 2}}}, vel));

  expect_grids_refused((dg_grid){{6}, {0}, {2}}, (dg_grid){{4}, {-3}, {3}},
                       "\"f\" was saved on another grid (Phase) than this one (Phase): its axis 0 has 4 cells, not 6");
  expect_grids_refused(conf, (dg_grid){{7}, {-3}, {3}}, "its axis 1 has 6 cells, not 7");
  expect_grids_refused((dg_grid){{4}, {0}, {2.001}}, vel, "its axis 0 goes from 0 to 2, not from 0 to 2.001");
  expect_grids_refused((dg_grid){{4}, {-1}, {2}}, vel, "its axis 0 goes from 0 to 2, not from -1 to 2");
  expect_grids_refused(conf, (dg_grid){{6}, {-3}, {3}}, "face 1 of its axis 1 is at -1, not at -2");
  test_spaces();
  free_samples();
}
