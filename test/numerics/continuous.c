// `continuous` keeps the integral, leaves no jump in any bit, and leaves a continuous field as it is. A wall inside the
// mesh keeps its two sides apart.
//
// RUN: %{run} %s %S/Inputs/continuous.dg -D SHAPE=line -- 1
// RUN: %{run} %s %S/Inputs/continuous.dg -D SHAPE=quad -- 3
// RUN: %{run} %s %S/Inputs/continuous.dg -D SHAPE=tet -O0 -- 4
// RUN: %{run} %s %S/Inputs/continuous.dg -D SHAPE=hex -- 5
// RUN: %if ptxas %{ %{simulate} %s %S/Inputs/continuous.dg -D SHAPE=hex -- 5 %}
#include "continuous.h"

#include "Inputs/samples.h"

static void check_box(dg_shape shape, int cells) {
  dg_mesh *mesh;
  continuous_plan *plan;
  EXPECT_OK(dg_mesh_box(&(dg_box){shape, {7 * cells, cells, cells}, .high = {1, 2, 3}, {true, true, true}}, &mesh));
  EXPECT_OK(continuous_create(mesh, &plan));
  const sample u = random_field(continuous_space_V(plan), 1);
  double exact[5], lost;
  EXPECT_OK(continuous_misses(plan, u.field, exact, &lost));
  for (int i = 0; i < 5; i++) EXPECT_NEAR(exact[i], 0, 0);
  if (shape != DG_TET) EXPECT_NEAR(lost, 0, 1e-15);
  free_samples();
  continuous_destroy(plan);
  dg_mesh_destroy(mesh);
}

// Lines of lengths 1, 3 and 1, which hold 1, 2 and 3. A wall parts the last two.
static void check_weights_and_wall(void) {
  const dg_cells lines = {DG_LINE, 1, 3, (int64_t[]){0, 1, 1, 2, 2, 3}};
  const dg_cells walls = {DG_POINT, 1, 3, (int64_t[]){0, 2, 3}, .group = "wall"};
  dg_mesh *mesh;
  continuous_plan *plan;
  EXPECT_OK(dg_mesh_create(&(dg_mesh_arrays){1, 4, (double[]){0, 1, 4, 5}, 1, 1, 0, &lines, &walls}, &mesh));
  EXPECT_OK(continuous_create(mesh, &plan));
  const sample u = new_sample(continuous_space_V(plan), 1, 1);
  for (int i = 0; i < 12; i++) u.values[i] = (double)u.tags[i];
  u.values[0] = INFINITY; // at a node that it does not share, unlike the line beside it in the vector
  EXPECT_OK(continuous_join(plan, stored(u).field));
  EXPECT(fetch(u)[0] == INFINITY);
  for (int i = 1; i < 12; i++) EXPECT_NEAR(u.values[i], i == 3 || i == 4 ? 1.75 : (double)u.tags[i], 1e-15);
  free_samples();
  continuous_destroy(plan);
  dg_mesh_destroy(mesh);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const dg_shape shape = integer_from(argv[1]);
  check_box(shape, 1);
  check_box(shape, 3);
  if (shape == DG_LINE) check_weights_and_wall();
}
