// One kernel works on two meshes and a set.
// RUN: %{run} %s %S/Inputs/domains.dg
// RUN: %{run} %s %S/Inputs/domains.dg -O0
#include "domains.h"
#include "Inputs/samples.h"

// The rod runs from 0 to 2, the plate is 1 by 3, and the weights are 1 to 9.
static double cube(const double x[3], int component) { return (void)component, pow(x[0], 3); }
static double on_plate(const double x[3], int component) { return (void)component, 4 * x[1] + 0.2; }
static double on_rod(const double x[3], int component) { return (void)component, 3 * x[0] * x[0] + 18.6; }

int main(void) {
  dg_mesh *rod, *plate;
  domains_plan *plan;
  EXPECT_OK(dg_mesh_box(&(dg_box){DG_LINE, {11}, .high = {2}}, &rod));
  EXPECT_OK(dg_mesh_box(&(dg_box){DG_TRI, {5, 7}, .high = {1, 3}, .periodic = {true, true}}, &plate));
  EXPECT_ERROR(domains_create(plate, rod, 9, &plan), DG_ERROR_MESH, "declare 'mesh Rod = tri'");
  EXPECT_OK(domains_create(rod, plate, 9, &plan));
  const sample r = filled(new_sample(domains_space_R(plan), 1, 1), cube), v = new_sample(domains_space_V(plan), 2, 1);
  const sample w = new_sample(domains_space_Weights(plan), 0, 1);
  for (int i = 0; i < 9; i++) w.values[i] = i + 1;
  double total;
  EXPECT_OK(domains_exchange(plan, r.field, v.field, stored(w).field, &total));
  EXPECT_NEAR(distance_from(v, on_plate), 0, 1e-13);
  EXPECT_NEAR(distance_from(r, on_rod), 0, 1e-11);
  for (int i = 0; i < 9; i++) EXPECT_NEAR(fetch(w)[i], (i + 1) / 45.0, 1e-15);
  EXPECT_NEAR(total, 8 + 2 * 18.6 + 1, 1e-12);
  free_samples();
  domains_destroy(plan);
  dg_mesh_destroy(plate);
  dg_mesh_destroy(rod);
}
