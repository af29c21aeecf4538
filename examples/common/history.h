// The energy of a wave through time, and the frequency and the rate of growth that it shows.
#pragma once

#include <stdint.h>

// Starts as {0}. The caller frees the points.
typedef struct {
  int64_t count;
  double (*points)[2]; // the time, and the logarithm of the amplitude
} history;

void record_energy(history *wave, double time, double energy);

// The maxima from that time on, each placed by a parabola through three points.
history peaks_of(history wave, double from);

// Of the amplitude, by least squares over the points between two times. NaN unless the history covers them.
double growth_rate(history wave, double from, double to);
