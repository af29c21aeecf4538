// Cuts a field on a mesh into patches, in the text that gnuplot's `splot` reads: one for each element or face in sight.
#pragma once

#include <dg.h>
#include <math.h>
#include <stdio.h>

typedef struct {
  double low, high;
} range;

static const range empty_range = {INFINITY, -INFINITY};

static inline range including(range r, double value) { return (range){fmin(r.low, value), fmax(r.high, value)}; }

// Along each axis, over all ranks.
void find_extent(const dg_space *space, int dim, range extent[]);

// In 2D, prints the elements that reach into the box; in 3D, the faces on its three upper sides. A line is a point's
// position and value. The first rank prints for all. Returns the range of the values that are in the box.
range print_patches(FILE *script, const dg_space *space, const dg_field *field, int dim, const range box[]);
