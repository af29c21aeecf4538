#include "raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "ranks.h"

raster create_raster(int width, int height) {
  const size_t count = (size_t)width * height;
  const raster image = {width, height, allocate(count, sizeof(double)), allocate(count, sizeof(double))};
  for (size_t i = 0; i < count; i++) image.values[i] = NAN, image.nearness[i] = -INFINITY;
  return image;
}

void destroy_raster(raster *image) {
  free(image->values);
  free(image->nearness);
}

void merge_rasters(raster *image) {
  const int count = image->width * image->height;
  double *own = memcpy(allocate(count, sizeof *own), image->nearness, count * sizeof *own);
  maximum_over_ranks(image->nearness, count);
  for (int i = 0; i < count; i++)
    if (own[i] < image->nearness[i] || isnan(image->values[i])) image->values[i] = -INFINITY;
  maximum_over_ranks(image->values, count);
  for (int i = 0; i < count; i++)
    if (image->values[i] == -INFINITY) image->values[i] = NAN;
  free(own);
}

static double twice_area(vertex a, vertex b, vertex c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

// The first pixel whose centre is at or past `position`.
static int pixel_from(double position, int count) { return (int)fmin(fmax(ceil(position - 0.5), 0), count); }

static void draw_triangle(raster *image, vertex a, vertex b, vertex c) {
  const double area = twice_area(a, b, c), overlap = 1e-6; // so that no pixel falls between two triangles
  if (area == 0) return;
  const int left = pixel_from(fmin(a.x, fmin(b.x, c.x)) - overlap, image->width);
  const int right = pixel_from(fmax(a.x, fmax(b.x, c.x)) + overlap, image->width);
  const int top = pixel_from(fmin(a.y, fmin(b.y, c.y)) - overlap, image->height);
  const int bottom = pixel_from(fmax(a.y, fmax(b.y, c.y)) + overlap, image->height);
  for (int y = top; y < bottom; y++)
    for (int x = left; x < right; x++) {
      const vertex center = {x + 0.5, y + 0.5};
      const double wa = twice_area(center, b, c) / area, wb = twice_area(a, center, c) / area, wc = 1 - wa - wb;
      const double nearness = wa * a.nearness + wb * b.nearness + wc * c.nearness;
      const int pixel = y * image->width + x;
      if (fmin(wa, fmin(wb, wc)) < -overlap || nearness < image->nearness[pixel]) continue;
      image->nearness[pixel] = nearness;
      image->values[pixel] = wa * a.value + wb * b.value + wc * c.value;
    }
}

// A lattice of n by n points, which are `across` apart in a row and `up` apart in a column.
static void draw_square_lattice(raster *image, const vertex *points, int n, int across, int up) {
  for (int j = 0; j + 1 < n; j++)
    for (int i = 0; i + 1 < n; i++) {
      const vertex *corner = points + i * across + j * up;
      draw_triangle(image, corner[0], corner[across], corner[up]);
      draw_triangle(image, corner[across], corner[across + up], corner[up]);
    }
}

// Rows of n, n - 1, ..., 1 points.
static void draw_triangular_lattice(raster *image, const vertex *points, int n) {
  for (const vertex *row = points; n > 1; row += n--)
    for (int i = 0; i + 1 < n; i++) {
      draw_triangle(image, row[i], row[i + 1], row[n + i]);
      if (i + 2 < n) draw_triangle(image, row[i + 1], row[n + i + 1], row[n + i]);
    }
}

static void draw_faces_of_cubic_lattice(raster *image, const vertex *points, int n) {
  const int strides[] = {1, n, n * n};
  for (int axis = 0; axis < 3; axis++)
    for (int end = 0; end < 2; end++)
      draw_square_lattice(image, points + end * (n - 1) * strides[axis], n, strides[(axis + 1) % 3],
                          strides[(axis + 2) % 3]);
}

void draw_element(raster *image, int dim, const vertex *points, int count) {
  const int side = (int)lround(pow(count, 1.0 / dim)), rows = (int)sqrt(2 * count);
  if (dim == 3 && side * side * side == count)
    draw_faces_of_cubic_lattice(image, points, side);
  else if (dim == 2 && side * side == count)
    draw_square_lattice(image, points, side, 1, side);
  else if (dim == 2 && rows * (rows + 1) == 2 * count)
    draw_triangular_lattice(image, points, rows);
  else
    fail("a picture shows triangles, quads and hexes, but not an element of %d points in %dD", count, dim);
}
