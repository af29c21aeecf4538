#include "history.h"

#include <math.h>
#include <stdlib.h>

#include "check.h"

// The room doubles whenever the count reaches a power of 2.
static void add_point(history *wave, double time, double height) {
  if (!(wave->count & (wave->count - 1))) {
    void *larger = realloc(wave->points, (2 * wave->count + 1) * sizeof *wave->points);
    if (!larger) fail("out of memory");
    wave->points = larger;
  }
  wave->points[wave->count][0] = time, wave->points[wave->count++][1] = height;
}

void record_energy(history *wave, double time, double energy) { add_point(wave, time, log(energy) / 2); }

static double slope(const double *a, const double *b) { return (b[1] - a[1]) / (b[0] - a[0]); }

history peaks_of(history wave, double from) {
  history peaks = {0};
  for (int64_t i = 1; i + 1 < wave.count; i++) {
    const double *before = wave.points[i - 1], *top = wave.points[i], *after = wave.points[i + 1];
    const double rise = slope(before, top), fall = slope(top, after), bend = (fall - rise) / (after[0] - before[0]);
    if (top[0] < from || rise <= 0 || fall > 0) continue;
    const double tilt = rise + bend * (top[0] - before[0]), shift = -tilt / (2 * bend);
    add_point(&peaks, top[0] + shift, top[1] + tilt * shift / 2);
  }
  return peaks;
}

double growth_rate(history wave, double from, double to) {
  if (!wave.count || wave.points[wave.count - 1][0] < to) return NAN;
  double count = 0, times = 0, heights = 0, squares = 0, products = 0;
  for (int64_t i = 0; i < wave.count; i++) {
    const double time = wave.points[i][0], height = wave.points[i][1];
    if (time >= from && time <= to)
      count++, times += time, heights += height, squares += time * time, products += time * height;
  }
  return (count * products - times * heights) / (count * squares - times * times);
}
