#include "shedding.h"

#include <math.h>
#include <stdio.h>

static const double settling_time = 5; // until then the lift follows the sound of the start

// Extends a cycle over an interval in which the forces are taken to be linear.
static void extend(cycle *open, forces from, forces to) {
  open->duration = to.time - open->start;
  open->drag_integral += (to.time - from.time) * (from.drag + to.drag) / 2;
  open->peak_lift = fmax(open->peak_lift, fabs(to.lift));
}

void record_forces(shedding *wake, forces now) {
  forces before = wake->latest;
  if (before.time > settling_time && before.lift < 0 && now.lift >= 0) {
    const double share = before.lift / (before.lift - now.lift);
    const forces zero = {before.time + share * (now.time - before.time),
                         before.drag + share * (now.drag - before.drag)};
    extend(&wake->open, before, zero);
    wake->closed = wake->open;
    wake->open = (cycle){.start = zero.time};
    wake->cycles_begun++;
    before = zero;
  }
  extend(&wake->open, before, now);
  wake->latest = now;
}

void print_shedding(const shedding *wake) {
  printf("drag coefficient: %.4f\nlift coefficient: %.4f\n", wake->latest.drag, wake->latest.lift);
  if (wake->cycles_begun < 2) {
    puts("no whole cycle of shedding yet");
    return;
  }
  const cycle last = wake->closed;
  printf("over the last whole cycle, from t = %.2f:\n", last.start);
  printf("Strouhal number: %.4f\n", 1 / last.duration);
  printf("mean drag coefficient: %.4f\n", last.drag_integral / last.duration);
  printf("peak lift coefficient: %.4f\n", last.peak_lift);
}
