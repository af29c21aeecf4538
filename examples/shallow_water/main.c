// Lets a hump of water collapse in a periodic basin, and reports what is conserved.
#include <math.h>
#include <stdio.h>

#include "check.h"
#include "march.h"
#include "picture.h"
#include "ranks.h"
#include "shallow_water.h"

static const options defaults = {"A collapsing hump in the shallow water equations", .cells = 64, .end = 0.3,
                                 .picture = "shallow_water.png"};

static dg_mesh *make_mesh(options chosen) {
  const int n = chosen.cells;
  const dg_box square = {DG_QUAD, .cells = {n, n}, .high = {1, 1}, .periodic = {true, true}};
  return open_mesh(chosen.mesh, &square);
}

static double stiffness(shallow_water_plan *plan, const dg_field *q, const dg_field *b) {
  double rate;
  check(shallow_water_stiffness(plan, q, b, &rate));
  return rate;
}

static void draw(shallow_water_plan *plan, const dg_field *q, double time, const char *path) {
  const view shown = {defaults.about, time, "height of the surface", .dim = 2, .colors = DIVERGING};
  dg_field *height;
  check(dg_field_create(shallow_water_space_Picture(plan), 1, &height));
  check(shallow_water_draw(plan, q, height));
  write_picture(path, shallow_water_space_Picture(plan), height, shown);
  dg_field_destroy(height);
}

int main(int argc, char **argv) {
  const options chosen = read_options(argc, argv, defaults);
  dg_mesh *mesh = make_mesh(chosen);
  shallow_water_plan *plan;
  dg_field *q, *k, *b;
  check(shallow_water_create(mesh, &plan));
  check(dg_field_create(shallow_water_space_V(plan), 3, &q));
  check(dg_field_create(shallow_water_space_V(plan), 3, &k));
  check(dg_field_create(shallow_water_space_V(plan), 1, &b));
  check(shallow_water_start(plan, q));
  check(shallow_water_bed(plan, b));

  double first_totals[3], totals[3], energy;
  check(shallow_water_measure(plan, q, b, first_totals, &energy));

  const dg_output outputs[] = {{"height", q, 0, 1}, {"momentum", q, 1, 2}};
  march run = start_march(chosen, shallow_water_space_V(plan), outputs, 2);
  while (next_step(&run, stiffness(plan, q, b)))
    for (int s = 0; s < STAGE_COUNT; s++) check(shallow_water_stage(plan, q, k, b, stage_a[s], stage_b[s], run.dt));

  check(shallow_water_measure(plan, q, b, totals, &energy));
  printf("volume: %.9f (above the level of rest)\n", totals[0]);
  printf("volume drift: %.1e (relative)\n", totals[0] / first_totals[0] - 1);
  printf("momentum: %.1e\n", hypot(totals[1], totals[2]));
  printf("energy: %.9f\n", energy);
  draw(plan, q, run.time, chosen.picture);

  dg_field_destroy(q);
  dg_field_destroy(k);
  dg_field_destroy(b);
  shallow_water_destroy(plan);
  dg_mesh_destroy(mesh);
}
