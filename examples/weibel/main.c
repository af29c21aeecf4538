// Follows two beams as a magnetic field grows and pulls them into filaments, and measures its growth.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "history.h"
#include "march.h"
#include "phase_picture.h"
#include "ranks.h"
#include "weibel.h"

static const double wavenumber = 1, top_speed = 0.9;
static const options defaults = {
    "Weibel instability", .cells = 24, .end = 104, .picture = "weibel.png", .items = "cells along each of x, vx and vy",
    .is_on_grid = true};

static double watch(weibel_plan *plan, const dg_field *em, double time, history *wave) {
  double stiffness, energy;
  check(weibel_watch(plan, em, &stiffness, &energy));
  record_energy(wave, time, energy);
  return stiffness;
}

// By then the other waves have been left behind, and this one is still small.
static void print_rates(history wave) {
  const double rate = growth_rate(wave, 50, 60);
  if (!isnan(rate)) printf("growth rate: %.6f (from t = 50 to 60)\n", rate);
}

int main(int argc, char **argv) {
  start_ranks(&argc, &argv);
  const options chosen = read_options(argc, argv, defaults);
  dg_grid conf = {{chosen.cells}, .high = {2 * M_PI / wavenumber}, .periodic = {true}};
  const dg_grid vel = {{chosen.cells, chosen.cells}, {-top_speed, -top_speed}, {top_speed, top_speed}};
  split_grid(&conf);
  weibel_plan *plan;
  check(weibel_create(&conf, &vel, &plan));
  const dg_space *Z = weibel_space_Z(plan), *X = weibel_space_X(plan), *Q = weibel_space_Q(plan);
  dg_field *f = field_of_zeros(Z, 1), *df = field_of_zeros(Z, 1), *em = field_of_zeros(X, 6),
           *dem = field_of_zeros(X, 6), *drawn = field_of_zeros(Q, 1);
  check(weibel_start(plan, wavenumber, f, em));

  double first_particles, first_energy, particles, energy;
  check(weibel_totals(plan, f, em, &first_particles, &first_energy));
  history wave = {0};
  const dg_output output = {"f", f, 0, 1};
  march run = start_march(chosen, Z, &output, 1);
  while (next_step(&run, watch(plan, em, run.next_time, &wave)))
    for (int s = 0; s < STAGE_COUNT; s++) check(weibel_stage(plan, f, em, df, dem, stage_a[s], stage_b[s], run.dt));

  check(weibel_totals(plan, f, em, &particles, &energy));
  printf("particle drift: %.1e (relative)\n", particles / first_particles - 1);
  printf("total energy drift: %.2e (relative)\n", energy / first_energy - 1);
  print_rates(wave);
  check(weibel_draw(plan, f, drawn));
  const dg_grid phase = phase_of(&conf, &vel);
  write_phase_picture(chosen.picture, Q, drawn, &phase,
                      (view){defaults.about, run.time, "distribution function at vx = 0", .up = "vy", .dim = 3});

  free(wave.points);
  dg_field *const fields[] = {f, df, em, dem, drawn};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) dg_field_destroy(fields[i]);
  weibel_destroy(plan);
  stop_ranks();
}
