// The meshes of Inputs/grids.h, whole or as a code that is partitioned already would hand them in.
#pragma once

#include "Inputs/grids.h"
#include "mpi/Inputs/spread.h"

typedef struct {
  grid_maker maker;
  bool has_pairs;        // in place of periodic groups
  bool has_mixed_orders; // every third element is of order 1
  double noise;          // in the nodes, which opens the seams
} flawed_grid;

static inline flawed_grid plan_grid(grid wanted) {
  wanted.is_shuffled = true;
  flawed_grid made = {start_grid(wanted)};
  for (int64_t i = 0; i < made.maker.pieces.count; i++) made.maker.pieces.items[i].tag = 10 * i + 7;
  return made;
}

// Each pair comes from one rank, which need not have either node.
static inline dg_periodic pairs_along(grid_maker *self, int axis, int part, int parts) {
  DG_LIST(int64_t) pairs = {0};
  for (int64_t i = part; i < self->pieces.count; i += parts)
    for (int v = 0; v < dg_shapes[self->pieces.items[i].shape].vertex_count; v++) {
      int lattice[3];
      memcpy(lattice, self->pieces.items[i].vertices[v], sizeof lattice);
      if (lattice[axis]) continue;
      DG_PUSH(&self->arena, pairs, vertex_number(self, lattice));
      lattice[axis] = 2 * self->wanted.cells;
      DG_PUSH(&self->arena, pairs, vertex_number(self, lattice));
    }
  return (dg_periodic){pairs.count / 2, pairs.items};
}

typedef struct {
  dg_mesh_arrays arrays;
  int64_t *node_numbers;
} local_arrays;

// A part is a run of the shuffled elements, so it is scattered all over the box. It has every vertex, but knows only
// where its own are. The vertices' numbers are their indices.
static inline local_arrays part_of_grid(flawed_grid *whole, int part, int parts) {
  enum { MOST_NODES = 125 };
  grid_maker *self = &whole->maker;
  const int order = self->wanted.order;
  const int64_t vertices = start_elements(self), count = self->pieces.count;
  DG_LIST(int64_t) numbers = {0};
  while (numbers.count < vertices) DG_PUSH(&self->arena, numbers, numbers.count);
  for (int64_t i = count * part / parts; i < count * (part + 1) / parts; i++) {
    if (whole->has_mixed_orders) memset(self->from_vertices, 0, sizeof self->from_vertices);
    self->wanted.order = whole->has_mixed_orders && i % 3 == 0 ? 1 : order;
    add_element(self, &self->pieces.items[i]);
    for (int64_t number = vertices + MOST_NODES * i; numbers.count * self->dim < self->coords.count; number++)
      DG_PUSH(&self->arena, numbers, number);
  }
  self->wanted.order = order;
  for (int64_t n = 0; n < numbers.count; n++)
    for (int d = 0; d < self->dim; d++)
      self->coords.items[n * self->dim + d] += whole->noise * sin((double)(numbers.items[n] * 3 + d));

  dg_periodic *links = DG_NEW(&self->arena, dg_periodic, 3);
  for (int d = 0; whole->has_pairs && d < self->dim; d++) links[d] = pairs_along(self, d, parts - 1 - part, parts);
  return (local_arrays){{self->dim, numbers.count, self->coords.items, (int)self->elements.count,
                         whole->has_pairs ? 0 : (int)self->boundaries.count, whole->has_pairs ? self->dim : 0,
                         self->elements.items, self->boundaries.items, links},
                        numbers.items};
}
