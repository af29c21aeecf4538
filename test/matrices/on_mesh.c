// On a mesh, an operator's columns are the nodes in the caller's order, however the elements lie.
// RUN: %{run} %s %S/Inputs/on_mesh.dg
#include "on_mesh.h"

#include "Inputs/grids.h"
#include "Inputs/samples.h"

enum { NODES = 27, POINTS = 24 };

static double generic(int seed, int i, int j) { return seed + i * i + 2 * j * (i + 1); }

static double entry(int row, int column) {
  return generic(1, row / 6, column / 9) * generic(2, row / 3 % 2, column / 3 % 3) * generic(3, row % 3, column % 3);
}

int main(void) {
  dg_mesh *mesh = make_grid((grid){pattern_named("hex"), 3, .is_shuffled = true});
  on_mesh_plan *plan;
  EXPECT_OK(on_mesh_create(mesh, &plan));
  const sample u = filled_at_random(new_sample(on_mesh_space_V(plan), 3, 1), -1, 1),
               q = new_sample(on_mesh_space_Q(plan), 0, 1);
  EXPECT_OK(on_mesh_apply(plan, u.field, q.field));
  fetch(q);
  for (int64_t at = 0; at < q.size; at++) {
    double sum = 0;
    for (int j = 0; j < NODES; j++) sum += entry((int)(at % POINTS), j) * pow(u.values[at / POINTS * NODES + j], 2);
    EXPECT_NEAR(q.values[at], sum, 1e-14 * sum);
  }
  free_samples();
  on_mesh_destroy(plan);
  dg_mesh_destroy(mesh);
}
