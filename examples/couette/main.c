// Slides one wall of a channel until the gas is steady, and compares it with the exact solution.
#include <stdio.h>

#include "check.h"
#include "couette.h"
#include "march.h"
#include "picture.h"
#include "ranks.h"

static const options defaults = {"Couette flow in the Navier-Stokes equations", .cells = 4, .end = 25,
                                 .picture = "couette.png"};

static dg_mesh *make_mesh(options chosen) {
  const int n = chosen.cells;
  const dg_box channel = {DG_QUAD, .cells = {2 * n, n}, .low = {-1, 0}, .high = {1, 1}, .periodic = {true}};
  dg_mesh *mesh = open_mesh(chosen.mesh, &channel);
  // A file may have these names, or those of the kinds. A group that is left without a kind fails couette_create.
  (void)dg_mesh_map_boundary(mesh, chosen.mesh ? "bcwalllower" : "y_low", "still");
  (void)dg_mesh_map_boundary(mesh, chosen.mesh ? "bcwallupper" : "y_high", "sliding");
  return mesh;
}

static double stiffness(couette_plan *plan, const dg_field *u) {
  double rate;
  check(couette_stiffness(plan, u, &rate));
  return rate;
}

static void draw(couette_plan *plan, const dg_field *u, double time, const char *path) {
  const view shown = {defaults.about, time, "temperature over that of the walls", .dim = 2, .shades = 4};
  dg_field *warming;
  check(dg_field_create(couette_space_Picture(plan), 1, &warming));
  check(couette_draw(plan, u, warming));
  write_picture(path, couette_space_Picture(plan), warming, shown);
  dg_field_destroy(warming);
}

int main(int argc, char **argv) {
  const options chosen = read_options(argc, argv, defaults);
  dg_mesh *mesh = make_mesh(chosen);
  couette_plan *plan;
  dg_field *u, *k;
  check(couette_create(mesh, &plan));
  check(dg_field_create(couette_space_V(plan), 4, &u));
  check(dg_field_create(couette_space_V(plan), 4, &k));
  check(couette_start(plan, u));

  const dg_output outputs[] = {{"density", u, 0, 1}, {"momentum", u, 1, 2}, {"energy", u, 3, 1}};
  march run = start_march(chosen, couette_space_V(plan), outputs, 3);
  while (next_step(&run, stiffness(plan, u)))
    for (int s = 0; s < STAGE_COUNT; s++) check(couette_stage(plan, u, k, stage_a[s], stage_b[s], run.dt));

  double density, errors[3];
  check(couette_measure(plan, u, &density, errors));
  printf("density error: %.3e (root mean square)\n", errors[0]);
  printf("velocity error: %.3e\n", errors[1]);
  printf("temperature error: %.3e (relative)\n", errors[2]);
  printf("mass drift: %.1e (relative)\n", density - 1);
  draw(plan, u, run.time, chosen.picture);

  dg_field_destroy(u);
  dg_field_destroy(k);
  couette_destroy(plan);
  dg_mesh_destroy(mesh);
}
