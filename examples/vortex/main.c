// Carries an isentropic vortex round a periodic square, and compares it with the exact solution.
#include <stdio.h>

#include "check.h"
#include "march.h"
#include "picture.h"
#include "ranks.h"
#include "vortex.h"

static const options defaults = {"Isentropic vortex in the Euler equations", .cells = 40, .end = 20,
                                 .picture = "vortex.png"};

static dg_mesh *make_mesh(options chosen) {
  const int n = chosen.cells;
  const dg_box square = {DG_QUAD, .cells = {n, n}, .low = {-10, -10}, .high = {10, 10}, .periodic = {true, true}};
  return open_mesh(chosen.mesh, &square);
}

static double stiffness(vortex_plan *plan, const dg_field *u) {
  double rate;
  check(vortex_stiffness(plan, u, &rate));
  return rate;
}

static void draw(vortex_plan *plan, const dg_field *u, double time, const char *path) {
  const view shown = {defaults.about, time, "speed of the swirl", .dim = 2};
  dg_field *swirl;
  check(dg_field_create(vortex_space_Picture(plan), 1, &swirl));
  check(vortex_draw(plan, u, swirl));
  write_picture(path, vortex_space_Picture(plan), swirl, shown);
  dg_field_destroy(swirl);
}

int main(int argc, char **argv) {
  const options chosen = read_options(argc, argv, defaults);
  dg_mesh *mesh = make_mesh(chosen);
  vortex_plan *plan;
  dg_field *u, *k;
  check(vortex_create(mesh, &plan));
  check(dg_field_create(vortex_space_V(plan), 4, &u));
  check(dg_field_create(vortex_space_V(plan), 4, &k));
  check(vortex_start(plan, u));

  double first_mass, mass, error;
  check(vortex_measure(plan, u, 0, &first_mass, &error));

  const dg_output outputs[] = {{"density", u, 0, 1}, {"momentum", u, 1, 2}, {"energy", u, 3, 1}};
  march run = start_march(chosen, vortex_space_V(plan), outputs, 3);
  while (next_step(&run, stiffness(plan, u)))
    for (int s = 0; s < STAGE_COUNT; s++) check(vortex_stage(plan, u, k, stage_a[s], stage_b[s], run.dt));

  check(vortex_measure(plan, u, run.time, &mass, &error));
  printf("density error: %.3e (root mean square)\n", error);
  printf("mass drift: %.1e (relative)\n", mass / first_mass - 1);
  draw(plan, u, run.time, chosen.picture);

  dg_field_destroy(u);
  dg_field_destroy(k);
  vortex_destroy(plan);
  dg_mesh_destroy(mesh);
}
