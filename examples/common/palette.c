#include "palette.h"

#include <math.h>

enum { KNOT_COUNT = 9 };

// Samples of van der Walt and Smith's "inferno" (CC0), and a ramp from blue to red.
static const uint32_t knots[][KNOT_COUNT] = {
    [SEQUENTIAL] = {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4},
    [DIVERGING] = {0x0b3268, 0x2a6cb0, 0x62a5d0, 0xb2d2e6, 0xf6f5f3, 0xf4c0a8, 0xe07f64, 0xb83432, 0x6c0820}};

void palette_color(palette map, double fraction, uint8_t rgb[3]) {
  const double place = fraction * (KNOT_COUNT - 1);
  const int knot = (int)fmin(place, KNOT_COUNT - 2);
  for (int channel = 0; channel < 3; channel++) {
    const int shift = 16 - 8 * channel;
    const double from = knots[map][knot] >> shift & 0xff, to = knots[map][knot + 1] >> shift & 0xff;
    rgb[channel] = (uint8_t)lround(from + (place - knot) * (to - from));
  }
}
