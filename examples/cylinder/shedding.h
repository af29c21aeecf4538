// Finds the cycles of vortex shedding in the history of the forces. A cycle starts where the lift rises through zero.
#pragma once

typedef struct {
  double time, drag, lift;
} forces;

typedef struct {
  double start, duration, drag_integral, peak_lift;
} cycle;

// Starts as {0}.
typedef struct {
  forces latest;
  cycle open, closed;
  int cycles_begun;
} shedding;

void record_forces(shedding *wake, forces now);
void print_shedding(const shedding *wake);
