// Follows the Taylor-Green vortex as it stretches into sheets, and reports its energy and enstrophy.
#include <math.h>
#include <stdio.h>

#include "check.h"
#include "march.h"
#include "picture.h"
#include "ranks.h"
#include "taylor_green.h"

static const options defaults = {"Taylor-Green vortex in the Navier-Stokes equations", .cells = 12, .end = 2,
                                 .picture = "taylor_green.png", .can_restart = true};

static dg_mesh *make_mesh(options chosen) {
  const int n = chosen.cells;
  const dg_box cube = {DG_HEX, .cells = {n, n, n}, .high = {2 * M_PI, 2 * M_PI, 2 * M_PI},
                       .periodic = {true, true, true}};
  return open_mesh(chosen.mesh, &cube);
}

static double stiffness(taylor_green_plan *plan, const dg_field *u) {
  double rate;
  check(taylor_green_stiffness(plan, u, &rate));
  return rate;
}

static void draw(taylor_green_plan *plan, const dg_field *u, double time, const char *path) {
  const view shown = {defaults.about, time, "magnitude of the vorticity", .dim = 3, .shades = 2};
  dg_field *magnitude;
  check(dg_field_create(taylor_green_space_Picture(plan), 1, &magnitude));
  check(taylor_green_draw(plan, u, magnitude));
  write_picture(path, taylor_green_space_Picture(plan), magnitude, shown);
  dg_field_destroy(magnitude);
}

int main(int argc, char **argv) {
  start_ranks(&argc, &argv);
  const options chosen = read_options(argc, argv, defaults);
  dg_mesh *mesh = make_mesh(chosen);
  taylor_green_plan *plan;
  dg_field *u, *k;
  check(taylor_green_create(mesh, &plan));
  check(dg_field_create(taylor_green_space_V(plan), 5, &u));
  check(dg_field_create(taylor_green_space_V(plan), 5, &k));
  check(taylor_green_start(plan, u));

  double first_totals[5], totals[5], kinetic_energy, enstrophy;
  check(taylor_green_measure(plan, u, first_totals, &kinetic_energy, &enstrophy));

  const dg_output outputs[] = {{"density", u, 0, 1}, {"momentum", u, 1, 3}, {"energy", u, 4, 1}};
  march run = start_march(chosen, taylor_green_space_V(plan), outputs, 3);
  while (next_step(&run, stiffness(plan, u)))
    for (int s = 0; s < STAGE_COUNT; s++) check(taylor_green_stage(plan, u, k, stage_a[s], stage_b[s], run.dt));

  check(taylor_green_measure(plan, u, totals, &kinetic_energy, &enstrophy));
  printf("kinetic energy: %.6f\n", kinetic_energy);
  printf("enstrophy: %.6f\n", enstrophy);
  printf("mass drift: %.1e (relative)\n", totals[0] / first_totals[0] - 1);
  printf("total energy drift: %.1e (relative)\n", totals[4] / first_totals[4] - 1);
  draw(plan, u, run.time, chosen.picture);

  dg_field_destroy(u);
  dg_field_destroy(k);
  taylor_green_destroy(plan);
  dg_mesh_destroy(mesh);
  stop_ranks();
}
