// Draws a scalar field as a PNG file: a 2D mesh from above, a 3D one from outside.
#pragma once

#include <dg.h>

#include "palette.h"

typedef struct {
  const char *name;
  int dim;
  palette colors;
  double limit;                    // colours span [-limit, limit]; if 0, the field's own range
  double left, right, bottom, top; // the part to show; if all are 0, the whole mesh
} view;

// The space has Lobatto points, of any order but 7, where a triangle has as many as a quad of order 5.
void write_picture(const char *path, const dg_space *space, const dg_field *field, view shown);

// Draws values[across][up], stretched to fill the picture.
void write_grid_picture(const char *path, const double *values, int across, int up, view shown);
