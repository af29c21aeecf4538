// Follows a plasma wave as it fades without collisions, and measures its frequency and its rate.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "history.h"
#include "landau.h"
#include "march.h"
#include "phase_picture.h"

static const double wavenumber = 0.5, top_speed = 6;
static const options defaults = {"Landau damping",
                                 .cells = 16,
                                 .end = 30,
                                 .picture = "landau.png",
                                 .items = "cells along x, and four times as many along v",
                                 .is_on_grid = true};

static double watch(landau_plan *plan, const dg_field *E, double time, history *wave) {
  double stiffness, energy;
  check(landau_watch(plan, E, &stiffness, &energy));
  record_energy(wave, time, energy);
  return stiffness;
}

// By t = 8 the waves that fade faster have gone. The energy peaks twice in a period.
static void print_rates(history wave) {
  const history peaks = peaks_of(wave, 8);
  if (peaks.count > 1) {
    const double first = peaks.points[0][0], last = peaks.points[peaks.count - 1][0];
    printf("frequency: %.6f\n", M_PI * (double)(peaks.count - 1) / (last - first));
    printf("damping rate: %.6f\n", -growth_rate(peaks, first, last));
  }
  free(peaks.points);
}

int main(int argc, char **argv) {
  const options chosen = read_options(argc, argv, defaults);
  const dg_grid conf = {{chosen.cells}, .high = {2 * M_PI / wavenumber}, .periodic = {true}};
  const dg_grid vel = {{4 * (int64_t)chosen.cells}, {-top_speed}, {top_speed}};
  landau_plan *plan;
  check(landau_create(&conf, &vel, &plan));
  const dg_space *Z = landau_space_Z(plan), *X = landau_space_X(plan), *Q = landau_space_Q(plan);
  dg_field *f = field_of_zeros(Z, 1), *df = field_of_zeros(Z, 1), *E = field_of_zeros(X, 1), *dE = field_of_zeros(X, 1),
           *drawn = field_of_zeros(Q, 1);
  check(landau_start(plan, wavenumber, f, E));

  double first_particles, first_energy, particles, energy;
  check(landau_totals(plan, f, E, &first_particles, &first_energy));
  history wave = {0};
  const dg_output output = {"f", f, 0, 1};
  march run = start_march(chosen, Z, &output, 1);
  while (next_step(&run, watch(plan, E, run.next_time, &wave)))
    for (int s = 0; s < STAGE_COUNT; s++) check(landau_stage(plan, f, E, df, dE, stage_a[s], stage_b[s], run.dt));

  check(landau_totals(plan, f, E, &particles, &energy));
  printf("particle drift: %.1e (relative)\n", particles / first_particles - 1);
  printf("total energy drift: %.2e (relative)\n", energy / first_energy - 1);
  print_rates(wave);
  check(landau_draw(plan, f, drawn));
  const dg_grid phase = phase_of(&conf, &vel);
  write_phase_picture(chosen.picture, Q, drawn, &phase,
                      (view){defaults.about, run.time, "change of f, over the first ripple", .up = "v", .dim = 2,
                             .colors = DIVERGING, .bottom = -4, .top = 4});

  free(wave.points);
  dg_field *const fields[] = {f, df, E, dE, drawn};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) dg_field_destroy(fields[i]);
  landau_destroy(plan);
}
