// Times work as its best run, which is the one that the rest of the machine disturbed least.
#pragma once

#include <math.h>
#include <time.h>

enum { LEAST_RUNS = 4 };

static inline double wall_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double best_seconds(void (*work)(void *), void *context, double budget) {
  double best = INFINITY;
  const double stop = wall_seconds() + budget;
  for (int run = 0; run < LEAST_RUNS || wall_seconds() < stop; run++) {
    const double start = wall_seconds();
    work(context);
    best = fmin(best, wall_seconds() - start);
  }
  return best;
}
