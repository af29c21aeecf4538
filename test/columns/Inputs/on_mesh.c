#include "on_mesh.h"
#include "Inputs/arrays.h"
#include "Inputs/grids.h"

enum { CELLS = 7, NZ = 5 };

static double two(const double x[3], int component) { return zero(x, component) + 2; }

int main(void) {
  dg_mesh *mesh = make_grid((grid){MIXED_2D, CELLS, .is_periodic = true, .is_shuffled = true});
  on_mesh_plan *plan;
  EXPECT_OK(on_mesh_create(mesh, &plan));
  const sample u = filled(new_sample(on_mesh_space_V(plan), 2, 1), two), v = new_sample(on_mesh_space_V(plan), 2, 1);
  const sample centres = new_sample(on_mesh_space_Omega(plan), 2, 1), c = new_sample(on_mesh_space_C(plan), 0, 1);
  EXPECT_OK(on_mesh_stack(plan, u.field, c.field, v.field));
  for (int64_t element = 0, first = 0, end = 0; element < centres.size; element++, first = end) {
    while (end < u.size && u.tags[end] == u.tags[first]) end++;
    const double area = (end - first == 3 ? 0.5 : 1) / (CELLS * CELLS);
    for (int k = 0; k < NZ; k++) c.values[element * NZ + k] = 2 * area + k * (k + 1) * centres.coords[2 * element] / 2;
    for (int64_t i = first; i < end; i++) v.values[i] = 2 + c.values[element * NZ + NZ - 1];
  }
  expect_field(c, c.values);
  expect_field(v, v.values);
  free_samples();
  on_mesh_destroy(plan);
  dg_mesh_destroy(mesh);
}
