// Follows a magnetised vortex as it steepens into shocks, and reports what the equations say must hold.
#include <stdio.h>

#include "check.h"
#include "march.h"
#include "orszag_tang.h"
#include "picture.h"
#include "ranks.h"

static const options defaults = {"Orszag-Tang vortex", .cells = 64, .end = 0.5, .picture = "orszag_tang.png"};

static double stiffness(orszag_tang_plan *plan, const dg_field *u) {
  double rate;
  check(orszag_tang_stiffness(plan, u, &rate));
  return rate;
}

static void draw(orszag_tang_plan *plan, const dg_field *u, double time, const char *path) {
  dg_field *density;
  check(dg_field_create(orszag_tang_space_V(plan), 1, &density));
  check(orszag_tang_draw(plan, u, density));
  write_picture(path, orszag_tang_space_V(plan), density,
                (view){defaults.about, time, "density", .dim = 2, .shades = 2});
  dg_field_destroy(density);
}

int main(int argc, char **argv) {
  start_ranks(&argc, &argv);
  const options chosen = read_options(argc, argv, defaults);
  const dg_box square = {DG_QUAD, .cells = {chosen.cells, chosen.cells}, .high = {1, 1}, .periodic = {true, true}};
  dg_mesh *mesh = open_mesh(chosen.mesh, &square);
  orszag_tang_plan *plan;
  dg_field *u, *k;
  check(orszag_tang_create(mesh, &plan));
  check(dg_field_create(orszag_tang_space_V(plan), 9, &u));
  check(dg_field_create(orszag_tang_space_V(plan), 9, &k));
  check(orszag_tang_start(plan, u));

  double first_mass, first_energy, first_entropy, mass, energy, entropy, contrast, asymmetry, divergence;
  check(orszag_tang_totals(plan, u, &first_mass, &first_energy, &first_entropy));

  const dg_output outputs[] = {
      {"density", u, 0, 1}, {"momentum", u, 1, 3}, {"energy", u, 4, 1}, {"B", u, 5, 3}, {"psi", u, 8, 1}};
  march run = start_march(chosen, orszag_tang_space_V(plan), outputs, 5);
  while (next_step(&run, stiffness(plan, u)))
    for (int s = 0; s < STAGE_COUNT; s++) check(orszag_tang_stage(plan, u, k, stage_a[s], stage_b[s], run.dt));

  check(orszag_tang_totals(plan, u, &mass, &energy, &entropy));
  check(orszag_tang_measure(plan, u, &contrast, &asymmetry, &divergence));
  printf("mass drift: %.1e (relative)\n", mass / first_mass - 1);
  printf("total energy drift: %.1e (relative)\n", energy / first_energy - 1);
  printf("entropy change: %.3e\n", entropy - first_entropy);
  printf("density contrast: %.4e (root mean square)\n", contrast);
  printf("asymmetry: %.1e (from the middle to the centre of mass)\n", asymmetry);
  printf("div B: %.2e (over curl B, in mean magnitudes)\n", divergence);
  draw(plan, u, run.time, chosen.picture);

  dg_field_destroy(u);
  dg_field_destroy(k);
  orszag_tang_destroy(plan);
  dg_mesh_destroy(mesh);
  stop_ranks();
}
