// Lets a wind round the Earth meet a mountain, and reports what is conserved. Times are in days.
#include <stdio.h>

#include "check.h"
#include "globe.h"
#include "march.h"
#include "ranks.h"
#include "shallow_water.h"

static const options defaults = {"Shallow water over a mountain", .cells = 16, .end = 15,
                                 .picture = "shallow_water.png"};
static const double day = 86400;

typedef struct {
  double volume, energy, typical_change, largest_change;
} totals;

static totals measure(shallow_water_plan *plan, const dg_field *q, const dg_field *b) {
  totals found;
  check(shallow_water_measure(plan, q, b, &found.volume, &found.energy, &found.typical_change, &found.largest_change));
  return found;
}

static double stiffness(shallow_water_plan *plan, const dg_field *q) {
  double rate;
  check(shallow_water_stiffness(plan, q, &rate));
  return rate * day;
}

static void draw(shallow_water_plan *plan, const dg_field *q, double time, const char *path) {
  dg_field *vorticity;
  check(dg_field_create(shallow_water_space_Picture(plan), 1, &vorticity));
  check(shallow_water_draw(plan, q, vorticity));
  write_map(path, shallow_water_space_Picture(plan), vorticity,
            (view){defaults.about, time, "vorticity in 1e-5 / s", .colors = DIVERGING});
  dg_field_destroy(vorticity);
}

int main(int argc, char **argv) {
  start_ranks(&argc, &argv);
  const options chosen = read_options(argc, argv, defaults);
  dg_mesh *mesh = open_sphere(chosen.mesh, &(dg_sphere){chosen.cells, .order = 3, .radius = 6.37122e6});
  shallow_water_plan *plan;
  dg_field *q, *k, *b;
  check(shallow_water_create(mesh, &plan));
  check(dg_field_create(shallow_water_space_V(plan), 4, &q));
  check(dg_field_create(shallow_water_space_V(plan), 4, &k));
  check(dg_field_create(shallow_water_space_V(plan), 1, &b));
  check(shallow_water_start(plan, q, b));
  const totals first = measure(plan, q, b);

  const dg_output outputs[] = {{"depth", q, 0, 1}, {"momentum", q, 1, 3}};
  march run = start_march(chosen, shallow_water_space_V(plan), outputs, 2);
  while (next_step(&run, stiffness(plan, q)))
    for (int s = 0; s < STAGE_COUNT; s++)
      check(shallow_water_stage(plan, q, k, b, stage_a[s], stage_b[s], run.dt * day));

  const totals last = measure(plan, q, b);
  printf("mass drift: %.1e (relative)\n", last.volume / first.volume - 1);
  printf("energy drift: %.1e (relative)\n", last.energy / first.energy - 1);
  printf("typical change: %.2f m (root mean square, of the depth)\n", last.typical_change);
  printf("largest change: %.1f m\n", last.largest_change);
  draw(plan, q, run.time, chosen.picture);

  dg_field_destroy(q);
  dg_field_destroy(k);
  dg_field_destroy(b);
  shallow_water_destroy(plan);
  dg_mesh_destroy(mesh);
  stop_ranks();
}
