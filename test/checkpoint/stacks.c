// Stacked fields come back, also in the other precision and on a GPU, but only onto the same levels of the same points.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: build() { dgc %S/../output/Inputs/stacks.dg -o stacks.o "$@" && \
// RUN:           %{cc} -I. %s stacks.o $(pkg-config --cflags --libs dg-checkpoint) -o stacks; }
// RUN: build && ./stacks
// RUN: %if ptxas %{ build --precision=f32 --target=cuda && %{with-simulator} ./stacks read %}
//
// The file is as the manual says. The last two digits of a value are its level and its component.
// RUN: %{python} -c 'import h5py; f = h5py.File("a.h5"); values = f["q/quad/values"]; \
// RUN:   print(f["q"].attrs["recipe"].decode(), values.shape[1:], f["q/quad/points"].shape, \
// RUN:         *(int(v) %% 100 for v in values[0, :4].flat))' | FileCheck %s
// CHECK: nodal, order 3, gauss, 3 levels (48, 2) (16, 2) 0 1 10 11 20 21 0 1
#include "checkpoint/Inputs/on_stacks.h"

static void expect_refused(const char *path, const char *name, const dg_space *space, const char *words) {
  const dg_checkpoint_entry entry = {name, new_sample(space, 0, 2).field};
  EXPECT_ERROR(dg_checkpoint_read(path, &entry, 1), DG_ERROR_ARGUMENT, words);
}

static void test_spaces(void) {
  stacks_plan *plan = state_on(mixed_mesh()).plan;
  expect_refused("a.h5", "q", stacks_space_Interfaces(plan), "gauss, 3 levels), not (nodal, order 3, gauss, 4 levels)");
  expect_refused("a.h5", "w", stacks_space_Sampled(plan), "lobatto, 4 levels), not (quadrature, degree 2, 4 levels)");
  // On a quad these two have 16 values each.
  expect_refused("a.h5", "w", stacks_space_V(plan), "lobatto, 4 levels), not (nodal, order 3, gauss)");
  EXPECT_OK(dg_checkpoint_write("b.h5", &(dg_checkpoint_entry){"u", new_sample(stacks_space_V(plan), 0, 2).field}, 1));
  expect_refused("b.h5", "u", stacks_space_Single(plan), "gauss), not (nodal, order 3, gauss, 1 levels)");
  const dg_checkpoint_entry faces = {"f", new_sample(dg_space_faces(stacks_space_Layers(plan)), 0, 1).field};
  EXPECT_ERROR(dg_checkpoint_write("b.h5", &faces, 1), DG_ERROR_ARGUMENT, "\"f\" lies on faces");
  stacks_destroy(plan);
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc == 1) write_state("a.h5", state_on(mixed_mesh()));
  expect_state("a.h5", state_on(mixed_mesh()));
  test_spaces();
  free_samples();
}
