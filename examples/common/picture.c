#include "picture.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "ranks.h"
#include "raster.h"

enum { MOST_WIDTH = 800, MOST_HEIGHT = 480, COLOR_COUNT = 255, TRANSPARENT = COLOR_COUNT };

typedef struct {
  double low, high;
} range;

static const range empty = {INFINITY, -INFINITY};

static range including(range r, double value) { return (range){fmin(r.low, value), fmax(r.high, value)}; }

static range over_ranks(range own) {
  double reach[] = {-own.low, own.high};
  maximum_over_ranks(reach, 2);
  return (range){-reach[0], reach[1]};
}

// In the mesh's units, with y upwards. A 3D mesh is seen from above one of its corners, with z upwards.
static vertex projected(const double *x, int dim, double value) {
  if (dim == 2) return (vertex){x[0], x[1], 0, value};
  const double turn = 0.6, tilt = 0.45;
  const double across = x[1] * cos(turn) - x[0] * sin(turn), towards = x[0] * cos(turn) + x[1] * sin(turn);
  return (vertex){across, x[2] * cos(tilt) - towards * sin(tilt), x[2] * sin(tilt) + towards * cos(tilt), value};
}

static vertex *read_vertices(const dg_space *space, const dg_field *field, int dim) {
  const int64_t count = dg_space_size(space);
  double *coords = allocate(count * dim, sizeof *coords), *values = allocate(count, sizeof *values);
  check(dg_space_coords(space, coords));
  check(dg_field_get(field, values));
  vertex *points = allocate(count, sizeof *points);
  for (int64_t i = 0; i < count; i++) points[i] = projected(coords + i * dim, dim, values[i]);
  free(coords);
  free(values);
  return points;
}

// Returns a raster in the proportions of the view, and moves the points into its pixels.
static raster frame(vertex *points, int64_t count, view shown) {
  range x = {shown.left, shown.right}, y = {shown.bottom, shown.top};
  if (shown.left == shown.right) {
    x = y = empty;
    for (int64_t i = 0; i < count; i++) x = including(x, points[i].x), y = including(y, points[i].y);
    x = over_ranks(x), y = over_ranks(y);
  }
  const double scale = fmin(MOST_WIDTH / (x.high - x.low), MOST_HEIGHT / (y.high - y.low));
  for (int64_t i = 0; i < count; i++) {
    points[i].x = scale * (points[i].x - x.low);
    points[i].y = scale * (y.high - points[i].y);
  }
  return create_raster((int)fmax(1, round(scale * (x.high - x.low))), (int)fmax(1, round(scale * (y.high - y.low))));
}

static void draw_elements(raster *image, const dg_space *space, const vertex *points, int dim) {
  const int64_t count = dg_space_size(space);
  int64_t *tags = allocate(count, sizeof *tags);
  check(dg_space_element_tags(space, tags));
  for (int64_t first = 0, end = 0; first < count; first = end) {
    while (end < count && tags[end] == tags[first]) end++;
    draw_element(image, dim, points + first, (int)(end - first));
  }
  free(tags);
}

static range color_range(const raster *image, view shown) {
  if (shown.limit) return (range){-shown.limit, shown.limit};
  range seen = empty;
  for (int i = 0; i < image->width * image->height; i++) seen = including(seen, image->values[i]);
  const double reach = fmax(-seen.low, seen.high);
  return shown.colors == DIVERGING ? (range){-reach, reach} : seen;
}

static void write_png(const char *path, const raster *image, palette colors, range span) {
  uint8_t table[COLOR_COUNT + 1][4] = {0};
  for (int c = 0; c < COLOR_COUNT; c++) {
    palette_color(colors, c / (COLOR_COUNT - 1.0), table[c]);
    table[c][3] = UINT8_MAX;
  }
  uint8_t *pixels = allocate(image->height, image->width);
  for (int i = 0; i < image->width * image->height; i++) {
    const double fraction = fmin(fmax((image->values[i] - span.low) / (span.high - span.low), 0), 1);
    pixels[i] = isnan(image->values[i]) ? TRANSPARENT : (uint8_t)lround(fraction * (COLOR_COUNT - 1));
  }
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = image->width,
                   .height = image->height,
                   .format = PNG_FORMAT_RGBA_COLORMAP,
                   .colormap_entries = COLOR_COUNT + 1};
  if (!png_image_write_to_file(&png, path, false, pixels, 0, table)) fail("cannot write %s: %s", path, png.message);
  free(pixels);
}

static void finish(const char *path, raster *image, view shown) {
  const range span = color_range(image, shown);
  if (is_first_rank()) write_png(path, image, shown.colors, span);
  printf("picture of %s, from %.4g to %.4g: %s\n", shown.name, span.low, span.high, path);
  destroy_raster(image);
}

void write_picture(const char *path, const dg_space *space, const dg_field *field, view shown) {
  vertex *points = read_vertices(space, field, shown.dim);
  raster image = frame(points, dg_space_size(space), shown);
  draw_elements(&image, space, points, shown.dim);
  merge_rasters(&image);
  finish(path, &image, shown);
  free(points);
}

void write_grid_picture(const char *path, const double *values, int across, int up, view shown) {
  raster image = create_raster(MOST_WIDTH, MOST_HEIGHT * 3 / 4);
  for (int64_t y = 0; y < image.height; y++)
    for (int64_t x = 0; x < image.width; x++)
      image.values[(image.height - 1 - y) * image.width + x] =
          values[x * across / image.width * up + y * up / image.height];
  finish(path, &image, shown);
}
