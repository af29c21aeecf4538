#include "patches.h"

#include <stdlib.h>

#include "check.h"
#include "ranks.h"

typedef struct {
  int dim;
  const range *box;
  double *coords, *values;
  FILE *text;
  range seen;
} cutter;

// Has n rows of n points, or in a triangle one fewer in each row. They are `across` apart, and so are rows `up`.
typedef struct {
  int64_t first;
  int n, across, up;
  bool is_triangle;
} patch;

static range over_ranks(range own) {
  double reach[] = {-own.low, own.high};
  maximum_over_ranks(reach, 2);
  return (range){-reach[0], reach[1]};
}

static double *coords_of(const dg_space *space, int dim) {
  double *coords = allocate(dg_space_size(space) * dim, sizeof *coords);
  check(dg_space_coords(space, coords));
  return coords;
}

void find_extent(const dg_space *space, int dim, range extent[]) {
  double *coords = coords_of(space, dim);
  for (int axis = 0; axis < dim; axis++) {
    range own = empty_range;
    for (int64_t i = 0; i < dg_space_size(space); i++) own = including(own, coords[i * dim + axis]);
    extent[axis] = over_ranks(own);
  }
  free(coords);
}

// A triangle's short rows repeat their last point.
static int64_t point_of(patch p, int row, int column) {
  if (!p.is_triangle) return p.first + row * p.up + column * p.across;
  return p.first + row * p.n - row * (row - 1) / 2 + (column < p.n - row ? column : p.n - row - 1);
}

static range reach_of(const cutter *c, patch p, int axis) {
  range reach = empty_range;
  for (int i = 0; i < p.n * p.n; i++)
    reach = including(reach, c->coords[point_of(p, i / p.n, i % p.n) * c->dim + axis]);
  return reach;
}

static double slack(range r) { return 1e-9 * (r.high - r.low); }

static bool overlaps(range r, range box) { return r.high >= box.low - slack(box) && r.low <= box.high + slack(box); }

static bool is_in_sight(const cutter *c, patch p) {
  if (c->dim == 2) return overlaps(reach_of(c, p, 0), c->box[0]) && overlaps(reach_of(c, p, 1), c->box[1]);
  for (int axis = 0; axis < 3; axis++)
    if (reach_of(c, p, axis).low >= c->box[axis].high - slack(c->box[axis])) return true;
  return false;
}

static void print_point(cutter *c, int64_t point) {
  bool is_inside = true;
  for (int axis = 0; axis < c->dim; axis++) {
    const double x = c->coords[point * c->dim + axis];
    fprintf(c->text, "%g ", x);
    is_inside = is_inside && overlaps((range){x, x}, c->box[axis]);
  }
  fprintf(c->text, "%g\n", c->values[point]);
  if (is_inside) c->seen = including(c->seen, c->values[point]);
}

// An empty line ends a row, and a second the patch.
static void print_patch(cutter *c, patch p) {
  if (!is_in_sight(c, p)) return;
  for (int row = 0; row < p.n; row++) {
    for (int column = 0; column < p.n; column++) print_point(c, point_of(p, row, column));
    fputc('\n', c->text);
  }
  fputc('\n', c->text);
}

static void print_faces_of_hex(cutter *c, int64_t first, int n) {
  const int strides[] = {1, n, n * n};
  for (int axis = 0; axis < 3; axis++)
    for (int end = 0; end < 2; end++)
      print_patch(c,
                  (patch){first + end * (n - 1) * strides[axis], n, strides[(axis + 1) % 3], strides[(axis + 2) % 3]});
}

// The count of its points tells the shape.
static void print_element(cutter *c, int64_t first, int count) {
  const int side = (int)lround(pow(count, 1.0 / c->dim)), rows = (int)sqrt(2 * count);
  if (c->dim == 3 && side * side * side == count)
    print_faces_of_hex(c, first, side);
  else if (c->dim == 2 && side * side == count)
    print_patch(c, (patch){first, side, 1, side});
  else if (c->dim == 2 && rows * (rows + 1) == 2 * count)
    print_patch(c, (patch){first, rows, .is_triangle = true});
  else
    fail("a picture shows triangles, quads and hexes, but not an element of %d points in %dD", count, c->dim);
}

range print_patches(FILE *script, const dg_space *space, const dg_field *field, int dim, const range box[]) {
  const int64_t count = dg_space_size(space);
  int64_t *tags = allocate(count, sizeof *tags);
  char *text;
  size_t length;
  cutter c = {dim,        box, coords_of(space, dim), allocate(count, sizeof(double)), open_memstream(&text, &length),
              empty_range};
  if (!c.text) fail("there is no memory for the picture");
  check(dg_space_element_tags(space, tags));
  check(dg_field_get(field, c.values));
  for (int64_t first = 0, end = 0; first < count; first = end) {
    while (end < count && tags[end] == tags[first]) end++;
    print_element(&c, first, (int)(end - first));
  }
  if (fclose(c.text)) fail("there is no memory for the picture");
  print_over_ranks(script, text);
  free(text);
  free(tags);
  free(c.coords);
  free(c.values);
  return over_ranks(c.seen);
}
