// The points of each element are joined into flat triangles, and each pixel takes the value where its ray from the
// centre meets one. So the poles and the date line are no special cases.
#include "globe.h"

#include <math.h>
#include <stdlib.h>

#include "check.h"
#include "ranks.h"

enum { ACROSS = 720, UP = ACROSS / 2 };

static const double pixel = 2 * M_PI / ACROSS;

static double dot(const double *a, const double *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static double triple(const double *a, const double *b, const double *c) {
  return dot(a, (double[]){b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]});
}

static double angle_between(const double *a, const double *b) {
  return acos(fmin(dot(a, b) / sqrt(dot(a, a) * dot(b, b)), 1));
}

typedef struct {
  const double *corners[3];
  double values[3];
} triangle;

static void paint_pixel(double (*map)[UP], const triangle *t, int column, int row) {
  const double longitude = (column + 0.5) * pixel - M_PI, latitude = (row + 0.5) * pixel - M_PI / 2;
  const double ray[] = {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)};
  const double volume = triple(t->corners[0], t->corners[1], t->corners[2]);
  double sum = 0, weights = 0;
  for (int k = 0; k < 3; k++) {
    const double weight = triple(ray, t->corners[(k + 1) % 3], t->corners[(k + 2) % 3]) / volume;
    if (!(weight * sqrt(dot(t->corners[k], t->corners[k])) > -1e-9)) return;
    sum += weight * t->values[k], weights += weight;
  }
  double *value = &map[(column + ACROSS) % ACROSS][row];
  *value = fmax(*value, sum / weights); // on an edge, whichever rank has which side
}

// Tries the pixels within a circle round the first corner.
static void paint_triangle(double (*map)[UP], const triangle *t) {
  const double *x = t->corners[0], reach = fmax(angle_between(x, t->corners[1]), angle_between(x, t->corners[2]));
  const double longitude = atan2(x[1], x[0]), latitude = atan2(x[2], hypot(x[0], x[1]));
  const double width = fabs(latitude) + reach < M_PI / 2 ? asin(sin(reach) / cos(latitude)) : M_PI;
  const int last_row = (int)fmin((latitude + reach + M_PI / 2) / pixel, UP - 1);
  for (int row = (int)fmax((latitude - reach + M_PI / 2) / pixel, 0); row <= last_row; row++)
    for (int column = (int)floor((longitude - width + M_PI) / pixel); column * pixel <= longitude + width + M_PI;
         column++)
      paint_pixel(map, t, column, row);
}

static void paint_element(double (*map)[UP], const double *coords, const double *values, int count) {
  const int side = (int)lround(sqrt(count));
  if (side * side != count) fail("a map shows quads, but not an element of %d points", count);
  for (int point = 0; point + side + 1 < count; point++)
    for (int half = 0; half < 2 && point % side + 1 < side; half++) {
      const int points[] = {point, point + (half ? side : 1), point + side + 1};
      triangle t;
      for (int k = 0; k < 3; k++) t.corners[k] = &coords[3 * points[k]], t.values[k] = values[points[k]];
      paint_triangle(map, &t);
    }
}

void write_map(const char *path, const dg_space *space, const dg_field *field, view shown) {
  const int64_t count = dg_space_size(space);
  int64_t *tags = allocate(count, sizeof *tags);
  double *coords = allocate(3 * count, sizeof *coords), *values = allocate(count, sizeof *values);
  double *map = allocate((size_t)ACROSS * UP, sizeof *map);
  check(dg_space_element_tags(space, tags));
  check(dg_space_coords(space, coords));
  check(dg_field_get(field, values));
  for (int i = 0; i < ACROSS * UP; i++) map[i] = -INFINITY;
  for (int64_t first = 0, end = 0; first < count; first = end) {
    while (end < count && tags[end] == tags[first]) end++;
    paint_element((double (*)[UP])map, &coords[3 * first], &values[first], (int)(end - first));
  }
  maximum_over_ranks(map, ACROSS * UP);
  for (int i = 0; i < ACROSS * UP; i++) map[i] = isinf(map[i]) ? NAN : map[i]; // where the mesh has a hole
  shown.across = "longitude", shown.left = -180, shown.right = 180;
  shown.up = "latitude", shown.bottom = -90, shown.top = 90;
  write_grid_picture(path, map, ACROSS, UP, shown);
  free(map);
  free(values);
  free(coords);
  free(tags);
}
