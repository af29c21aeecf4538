// Pictures with axes, as PNG files: of a field in colours, or of curves.
#pragma once

#include <dg.h>

typedef enum {
  SEQUENTIAL, // from dark violet through red to pale yellow
  DIVERGING   // from blue through white to red, for values about zero
} palette;

typedef struct {
  const char *title;
  double time;             // joins the title, unless it is 0
  const char *name;        // of what the colours or the curves show
  const char *across, *up; // the axes; by default x and y
  int dim;
  palette colors;
  double limit;                    // colours span [-limit, limit]; if 0, the field's own range
  double left, right, bottom, top; // the part to show; if all are 0, the whole mesh
  int shades;                      // between neighbouring points of a mesh; by default 1
} view;

// Draws triangles and quads from above, and a box of hexes from outside. The space has Lobatto points, of any order
// but 7, where a triangle has as many as a quad of order 5.
void write_picture(const char *path, const dg_space *space, const dg_field *field, view shown);

// Draws values[across][up], evenly spaced from the view's left to its right and from its bottom to its top.
void write_grid_picture(const char *path, const double *values, int across, int up, view shown);

typedef struct {
  const char *name;
  int64_t count;
  double (*points)[2];
  bool is_dotted; // a dot at each point, in place of a line through them
} curve;

void write_curves(const char *path, const curve *curves, int count, view shown);
