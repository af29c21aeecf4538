// Lets a warm pulse spread round a small planet, twice. A faint one in dry air is compared with linear theory, and a
// strong one in humid air makes clouds. Times are in seconds.
#include <stdio.h>

#include "check.h"
#include "globe.h"
#include "gravity_waves.h"
#include "march.h"
#include "ranks.h"

enum { ITERATIONS = 3 };

static const options defaults = {"Gravity waves and their clouds", .cells = 12,         .end = 2000, .cfl = 1.2,
                                 .picture = "gravity_waves.png",   .stages = ITERATIONS};
static const double faint = 1e-3, strong = 5; // kelvins

typedef struct {
  gravity_waves_plan *plan;
  dg_field *q, *W, *old_q, *old_W, *heights, *picture;
} model;

typedef struct {
  double amounts[3], cloud;
} totals;

static totals measure(model air) {
  totals found;
  check(gravity_waves_measure(air.plan, air.q, air.W, found.amounts, &found.cloud, air.picture));
  return found;
}

static double stiffness(model air, double *hyperdiffusion) {
  double rate;
  check(gravity_waves_stiffness(air.plan, air.q, &rate, hyperdiffusion));
  return rate;
}

static void start(model air, double warmth, double humidity) {
  check(gravity_waves_start(air.plan, air.q, air.W, air.heights, warmth, humidity));
  check(gravity_waves_start(air.plan, air.old_q, air.old_W, air.heights, warmth, humidity));
}

static void advance(model air, options chosen) {
  const dg_output outputs[] = {{"density", air.q, 0, 1, .heights = air.heights},
                               {"energy", air.q, 1, 1},
                               {"water", air.q, 2, 1},
                               {"momentum", air.q, 3, 3},
                               {"upward momentum", air.W, 0, 1}};
  march run = start_march(chosen, gravity_waves_space_Layers(air.plan), outputs, 5);
  for (double nu; next_step(&run, stiffness(air, &nu));) {
    for (int i = 0; i < ITERATIONS; i++)
      check(gravity_waves_iterate(air.plan, air.old_q, air.old_W, air.q, air.W, run.dt / 2));
    check(gravity_waves_finish(air.plan, air.old_q, air.old_W, air.q, air.W, nu * run.dt));
  }
}

static void run_dry(model air, options chosen) {
  chosen.about = "A faint pulse in dry air", chosen.series = NULL;
  start(air, faint, 0);
  advance(air, chosen);
  double error;
  check(gravity_waves_compare(air.plan, air.q, air.W, faint, chosen.end, &error));
  printf("wave error: %.3e (relative, against linear theory)\n", error);
}

static void run_humid(model air, options chosen) {
  chosen.about = "A strong pulse in humid air";
  start(air, strong, 0.99);
  const totals first = measure(air);
  advance(air, chosen);
  const totals last = measure(air);
  static const char *const names[] = {"mass", "energy", "water"};
  for (int i = 0; i < 3; i++) printf("%s drift: %.1e (relative)\n", names[i], last.amounts[i] / first.amounts[i] - 1);
  printf("cloud: %.4f%% of the water, from %.4f%% at first\n", 100 * last.cloud / last.amounts[2],
         100 * first.cloud / first.amounts[2]);
  write_map(chosen.picture, gravity_waves_space_Picture(air.plan), air.picture,
            (view){defaults.about, chosen.end, "cloud in a column, g / m²"});
}

int main(int argc, char **argv) {
  start_ranks(&argc, &argv);
  const options chosen = read_options(argc, argv, defaults);
  dg_mesh *mesh = open_sphere(chosen.mesh, &(dg_sphere){chosen.cells, .order = 3, .radius = 6.37122e6 / 125});
  gravity_waves_plan *plan;
  check(gravity_waves_create(mesh, &plan));
  const dg_space *layers = gravity_waves_space_Layers(plan), *interfaces = gravity_waves_space_Interfaces(plan);
  const model air = {plan,
                     .q = field_of_zeros(layers, 6),
                     .W = field_of_zeros(interfaces, 1),
                     .old_q = field_of_zeros(layers, 6),
                     .old_W = field_of_zeros(interfaces, 1),
                     .heights = field_of_zeros(interfaces, 1),
                     .picture = field_of_zeros(gravity_waves_space_Picture(plan), 1)};
  run_dry(air, chosen);
  run_humid(air, chosen);

  dg_field *fields[] = {air.q, air.W, air.old_q, air.old_W, air.heights, air.picture};
  for (int i = 0; i < 6; i++) dg_field_destroy(fields[i]);
  gravity_waves_destroy(plan);
  dg_mesh_destroy(mesh);
  stop_ranks();
}
