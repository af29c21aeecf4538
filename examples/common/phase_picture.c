#include "phase_picture.h"

#include <math.h>
#include <stdlib.h>

#include "check.h"
#include "ranks.h"

enum { ACROSS = 680, UP = 330 };

// This rank's cells, which follow each other in the whole grid.
typedef struct {
  const dg_grid *grid;
  int dim, side, points; // the last two along an axis of a cell, and in all of it
  int64_t first_cell, cells;
  double *coords, *values;
} samples;

dg_grid phase_of(const dg_grid *conf, const dg_grid *vel) {
  dg_grid phase = {{conf->cells[0]}, {conf->low[0]}, {conf->high[0]}};
  for (int a = 1; a < DG_MOST_GRID_AXES; a++)
    phase.cells[a] = vel->cells[a - 1], phase.low[a] = vel->low[a - 1], phase.high[a] = vel->high[a - 1];
  return phase;
}

static samples fetch_samples(const dg_space *space, const dg_field *field, const dg_grid *grid, int dim) {
  const int64_t size = dg_space_size(space);
  int64_t *tags = allocate(size, sizeof *tags);
  samples own = {grid, dim, .coords = allocate(size * dim, sizeof(double)), .values = allocate(size, sizeof(double))};
  check(dg_space_element_tags(space, tags));
  check(dg_space_coords(space, own.coords));
  check(dg_field_get(field, own.values));
  own.first_cell = tags[0], own.cells = tags[size - 1] - tags[0] + 1;
  own.points = (int)(size / own.cells), own.side = (int)lround(pow(own.points, 1.0 / dim));
  free(tags);
  return own;
}

// The Lagrange polynomial of one of a cell's points, which lie at `coords` with the first axis varying fastest.
static double weight_of(const samples *own, const double *coords, int point, const double *x) {
  double weight = 1;
  for (int a = 0, stride = 1; a < own->dim; a++, stride *= own->side)
    for (int k = 0; k < own->side; k++) {
      const double node = coords[k * stride * own->dim + a];
      if (k != point / stride % own->side) weight *= (x[a] - node) / (coords[point * own->dim + a] - node);
    }
  return weight;
}

// Minus infinity if another rank has the place.
static double value_at(const samples *own, const double *x) {
  const dg_grid *grid = own->grid;
  int64_t cell = 0;
  for (int a = 0; a < own->dim; a++) {
    const double share = (x[a] - grid->low[a]) / (grid->high[a] - grid->low[a]);
    cell = cell * grid->cells[a] + (int64_t)(share * (double)grid->cells[a]);
  }
  if (cell < own->first_cell || cell >= own->first_cell + own->cells) return -INFINITY;
  const int64_t first = (cell - own->first_cell) * own->points;
  double sum = 0;
  for (int p = 0; p < own->points; p++)
    sum += own->values[first + p] * weight_of(own, &own->coords[first * own->dim], p, x);
  return sum;
}

void write_phase_picture(const char *path, const dg_space *space, const dg_field *field, const dg_grid *phase,
                         view shown) {
  const int last = shown.dim - 1;
  shown.left = phase->low[0], shown.right = phase->high[0];
  if (shown.bottom == shown.top) shown.bottom = phase->low[last], shown.top = phase->high[last];
  const samples own = fetch_samples(space, field, phase, shown.dim);
  double *pixels = allocate((size_t)ACROSS * UP, sizeof *pixels), x[DG_MOST_GRID_AXES] = {0};
  for (int i = 0; i < ACROSS; i++)
    for (int j = 0; j < UP; j++) {
      x[0] = shown.left + (shown.right - shown.left) * (i + 0.5) / ACROSS;
      x[last] = shown.bottom + (shown.top - shown.bottom) * (j + 0.5) / UP;
      pixels[i * UP + j] = value_at(&own, x);
    }
  maximum_over_ranks(pixels, ACROSS * UP);
  write_grid_picture(path, pixels, ACROSS, UP, shown);
  free(pixels);
  free(own.coords);
  free(own.values);
}
