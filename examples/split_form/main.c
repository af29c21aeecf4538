// Runs the Taylor-Green vortex with no viscosity twice: the standard form blows up, and the split form goes on.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "march.h"
#include "picture.h"
#include "ranks.h"
#include "split_form.h"

static const options defaults = {"Taylor-Green vortex with no viscosity", .cells = 8, .end = 10,
                                 .picture = "split_form.png"};

enum { SAMPLES = 1000 };

static void record(curve *history, double time, double energy) {
  history->points[history->count][0] = time;
  history->points[history->count++][1] = energy;
}

// Returns the kinetic energy over time, which the caller frees. Only the standard form may blow up, and only the split
// form writes a series.
static curve follow(split_form_plan *plan, bool is_split, options chosen) {
  const char *form = is_split ? "split form" : "standard form";
  if (!is_split) chosen.series = NULL;
  dg_field *u, *k;
  check(dg_field_create(split_form_space_V(plan), 5, &u));
  check(dg_field_create(split_form_space_V(plan), 5, &k));
  check(split_form_start(plan, u));
  double rate, energy, entropy, rise = -INFINITY;
  check(split_form_measure(plan, u, &rate, &energy, &entropy));

  curve history = {form, .points = allocate(SAMPLES + 1, sizeof *history.points)};
  const dg_output outputs[] = {{"density", u, 0, 1}, {"momentum", u, 1, 3}, {"energy", u, 4, 1}};
  march run = start_march(chosen, split_form_space_V(plan), outputs, 3);
  while ((is_split || isfinite(rate)) && next_step(&run, rate)) {
    if (run.time >= chosen.end * (double)history.count / SAMPLES) record(&history, run.time, energy);
    for (int s = 0; s < STAGE_COUNT; s++)
      check((is_split ? split_form_split : split_form_standard)(plan, u, k, stage_a[s], stage_b[s], run.dt));
    const double before = entropy;
    check(split_form_measure(plan, u, &rate, &energy, &entropy));
    rise = fmax(rise, (entropy - before) / run.dt);
  }
  if (isfinite(rate)) record(&history, run.time, energy);

  printf("%s %s at: %.3f\n", form, isfinite(rate) ? "ends" : "blows up", run.time);
  printf("%s entropy rate: %.1e (the greatest in any step)\n", form, rise);
  if (isfinite(rate)) printf("%s kinetic energy: %.5f\n", form, energy);
  dg_field_destroy(u);
  dg_field_destroy(k);
  return history;
}

int main(int argc, char **argv) {
  start_ranks(&argc, &argv);
  const options chosen = read_options(argc, argv, defaults);
  const int n = chosen.cells;
  const dg_box cube = {DG_HEX, .cells = {n, n, n}, .high = {2 * M_PI, 2 * M_PI, 2 * M_PI},
                       .periodic = {true, true, true}};
  dg_mesh *mesh = open_mesh(chosen.mesh, &cube);
  split_form_plan *plan;
  check(split_form_create(mesh, &plan));

  const curve standard = follow(plan, false, chosen), split = follow(plan, true, chosen);
  write_curves(chosen.picture, (curve[]){split, standard}, 2, (view){defaults.about, 0, "kinetic energy", "t"});

  free(standard.points);
  free(split.points);
  split_form_destroy(plan);
  dg_mesh_destroy(mesh);
  stop_ranks();
}
