// Follows two beams as a wave grows between them and traps them, and measures its growth.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "history.h"
#include "march.h"
#include "phase_picture.h"
#include "two_stream.h"

static const double wavenumber = 0.5, top_speed = 3;
static const options defaults = {"Two-stream instability",
                                 .cells = 48,
                                 .end = 85,
                                 .picture = "two_stream.png",
                                 .items = "cells along x, and twice as many along v",
                                 .is_on_grid = true};

static double watch(two_stream_plan *plan, const dg_field *E, double time, history *wave) {
  double stiffness, energy;
  check(two_stream_watch(plan, E, &stiffness, &energy));
  record_energy(wave, time, energy);
  return stiffness;
}

// By then the other waves have been left behind, and this one is still small.
static void print_rates(history wave) {
  const double rate = growth_rate(wave, 35, 45);
  if (!isnan(rate)) printf("growth rate: %.6f (from t = 35 to 45)\n", rate);
}

int main(int argc, char **argv) {
  const options chosen = read_options(argc, argv, defaults);
  const dg_grid conf = {{chosen.cells}, .high = {2 * M_PI / wavenumber}, .periodic = {true}};
  const dg_grid vel = {{2 * (int64_t)chosen.cells}, {-top_speed}, {top_speed}};
  two_stream_plan *plan;
  check(two_stream_create(&conf, &vel, &plan));
  const dg_space *Z = two_stream_space_Z(plan), *X = two_stream_space_X(plan), *Q = two_stream_space_Q(plan);
  dg_field *f = field_of_zeros(Z, 1), *df = field_of_zeros(Z, 1), *E = field_of_zeros(X, 1), *dE = field_of_zeros(X, 1),
           *drawn = field_of_zeros(Q, 1);
  check(two_stream_start(plan, wavenumber, f, E));

  double first_particles, first_energy, particles, energy;
  check(two_stream_totals(plan, f, E, &first_particles, &first_energy));
  history wave = {0};
  const dg_output output = {"f", f, 0, 1};
  march run = start_march(chosen, Z, &output, 1);
  while (next_step(&run, watch(plan, E, run.next_time, &wave)))
    for (int s = 0; s < STAGE_COUNT; s++) check(two_stream_stage(plan, f, E, df, dE, stage_a[s], stage_b[s], run.dt));

  check(two_stream_totals(plan, f, E, &particles, &energy));
  printf("particle drift: %.1e (relative)\n", particles / first_particles - 1);
  printf("total energy drift: %.2e (relative)\n", energy / first_energy - 1);
  print_rates(wave);
  check(two_stream_draw(plan, f, drawn));
  const dg_grid phase = phase_of(&conf, &vel);
  write_phase_picture(chosen.picture, Q, drawn, &phase,
                      (view){defaults.about, run.time, "distribution function", .up = "v", .dim = 2});

  free(wave.points);
  dg_field *const fields[] = {f, df, E, dE, drawn};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) dg_field_destroy(fields[i]);
  two_stream_destroy(plan);
}
