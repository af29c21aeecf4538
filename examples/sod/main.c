// Bursts the diaphragm in Sod's tube, and compares the flow with the exact solution.
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "march.h"
#include "picture.h"
#include "ranks.h"
#include "sod.h"

static const options defaults = {"Sod's shock tube", .cells = 64, .end = 0.2, .picture = "sod.png"};

static dg_mesh *make_mesh(options chosen) {
  dg_mesh *mesh = open_mesh(chosen.mesh, &(dg_box){DG_LINE, .cells = {chosen.cells}, .high = {1}});
  if (chosen.mesh) return mesh;
  check(dg_mesh_map_boundary(mesh, "x_low", "open"));
  check(dg_mesh_map_boundary(mesh, "x_high", "open"));
  return mesh;
}

static double stiffness(sod_plan *plan, const dg_field *u) {
  double rate;
  check(sod_stiffness(plan, u, &rate));
  return rate;
}

static void draw(sod_plan *plan, const dg_field *u, double time, const char *path) {
  const dg_space *spaces[] = {sod_space_V(plan), sod_space_Fine(plan)};
  curve curves[] = {{"computed, at the nodes", .is_dotted = true}, {"exact"}};
  dg_field *fields[2];
  for (int c = 0; c < 2; c++) check(dg_field_create(spaces[c], 2, &fields[c]));
  check(sod_draw(plan, u, time, fields[0], fields[1]));
  for (int c = 0; c < 2; c++) {
    curves[c].count = dg_space_size(spaces[c]);
    curves[c].points = allocate(curves[c].count, sizeof *curves[c].points);
    check(dg_field_get(fields[c], *curves[c].points));
  }
  write_curves(path, curves, 2, (view){defaults.about, time, "density"});
  for (int c = 0; c < 2; c++) free(curves[c].points), dg_field_destroy(fields[c]);
}

int main(int argc, char **argv) {
  const options chosen = read_options(argc, argv, defaults);
  dg_mesh *mesh = make_mesh(chosen);
  sod_plan *plan;
  dg_field *u, *k;
  check(sod_create(mesh, &plan));
  check(dg_field_create(sod_space_V(plan), 3, &u));
  check(dg_field_create(sod_space_V(plan), 3, &k));
  check(sod_start(plan, u));

  const dg_output outputs[] = {{"density", u, 0, 1}, {"momentum", u, 1, 1}, {"energy", u, 2, 1}};
  march run = start_march(chosen, sod_space_V(plan), outputs, 3);
  while (next_step(&run, stiffness(plan, u)))
    for (int s = 0; s < STAGE_COUNT; s++) check(sod_stage(plan, u, k, stage_a[s], stage_b[s], run.dt));

  double totals[3], error, star[2];
  check(sod_measure(plan, u, run.time, totals, &error, star));
  printf("exact pressure: %.6f (between the waves)\nexact velocity: %.6f\n", star[0], star[1]);
  printf("density error: %.3e (mean magnitude)\n", error);
  printf("mass: %.9f\nmomentum: %.9f\nenergy: %.9f\n", totals[0], totals[1], totals[2]);
  draw(plan, u, run.time, chosen.picture);

  dg_field_destroy(u);
  dg_field_destroy(k);
  sod_destroy(plan);
  dg_mesh_destroy(mesh);
}
