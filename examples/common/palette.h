// Colour maps whose lightness changes evenly, so that they show no edges that the data lack.
#pragma once

#include <stdint.h>

typedef enum {
  SEQUENTIAL, // from dark violet through red to pale yellow
  DIVERGING   // from blue through white to red, for values about zero
} palette;

// Gives the colour at a fraction from 0 to 1.
void palette_color(palette map, double fraction, uint8_t rgb[3]);
