// The volume that heights give to the levels over a mesh: a Lagrange cell for each layer of each element, which has the
// element's order along it and order 1 across.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "mesh/mapping.h"
#include "output/lagrange_cell.h"
#include "output/sampler.h"

typedef struct {
  dg_vtu_cells cells;
  dg_element_cells elements;
  dg_output heights;
  int layers;
  const dg_layer_node *nodes[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1]; // by the element's shape and order
  // [cell]: whether it starts at its second level. Heights may fall, and a surface's elements have either hand, but a
  // cell must be right-handed.
  bool *is_flipped;
} volume_cells;

static dg_cell_kind kind_of(const dg_vtu_cells *cells, int64_t cell) {
  const volume_cells *self = (const volume_cells *)cells;
  return dg_kind_of_element(&self->elements, cell / self->layers);
}

// Positions -----------------------------------------------------------------------------------------------------------

static double dot(const double *a, const double *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static bool rises_from_origin(const volume_cells *self) {
  return self->heights.field->components == 1 && self->elements.mesh->is_surface && !self->elements.mesh->flat;
}

typedef struct {
  dg_sampler *ground, *heights;
  dg_matrix positions;
} placer;

static placer start_placing(const volume_cells *self) {
  return (placer){dg_sampler_of(&self->elements, NULL), dg_sampler_of(&self->elements, &self->heights),
                  dg_zeros(&self->elements.outputs->arena, self->elements.largest_cell, 3 * (self->layers + 1))};
}

// [node][level][3]
static dg_matrix place_levels(const volume_cells *self, placer from, int64_t e) {
  const dg_matrix heights = dg_sample(from.heights, e);
  if (self->heights.field->components == 3) return heights;
  const dg_matrix ground = dg_sample(from.ground, e);
  for (int n = 0; n < ground.rows; n++) {
    const double *x = dg_row(ground, n), radius = sqrt(dot(x, x));
    for (int d = 0; d < 3; d++) {
      const double up = rises_from_origin(self) ? x[d] / radius : d == dg_element_dim(self->elements.mesh);
      for (int k = 0; k < heights.columns; k++)
        dg_row(from.positions, n)[3 * k + d] = x[d] + dg_row(heights, n)[k] * up;
    }
  }
  return (dg_matrix){ground.rows, from.positions.columns, from.positions.entries};
}

// One level of an element, as its vertices have it.
typedef struct {
  double centre[3], normal[3];
} plane;

static plane plane_of(dg_shape shape, dg_matrix positions, int level) {
  const int count = dg_shapes[shape].vertex_count;
  plane made = {0};
  double along[2][3] = {0};
  for (int d = 0; d < 3; d++) {
    double x[4] = {0};
    for (int v = 0; v < 4 && v < count; v++) made.centre[d] += (x[v] = dg_row(positions, v)[3 * level + d]) / count;
    along[0][d] = shape == DG_LINE ? d == 2 : shape == DG_TRI ? x[1] - x[0] : x[2] - x[0];
    along[1][d] = shape == DG_LINE ? x[1] - x[0] : shape == DG_TRI ? x[2] - x[0] : x[3] - x[1];
  }
  for (int d = 0; d < 3; d++) made.normal[d] = dg_cross_entry(along[0], along[1], d);
  return made;
}

// On a surface that is nothing like a sphere round the origin, heights along the radius would be a surprise.
static void check_facing(const volume_cells *self, placer from, int64_t e) {
  const dg_element *element = &self->elements.mesh->elements[e];
  const plane ground = plane_of(element->shape, dg_sample(from.ground, e), 0);
  const double lengths = sqrt(dot(ground.centre, ground.centre) * dot(ground.normal, ground.normal));
  if (!(fabs(dot(ground.centre, ground.normal)) > lengths / 2))
    DG_REFUSE_OUTPUTS(self->elements.outputs,
                      "heights on a surface point away from the origin, but element %" PRId64
                      " does not face that way; give them three components, for positions",
                      element->tag);
}

static void orient_cells(volume_cells *self) {
  const dg_mesh *mesh = self->elements.mesh;
  dg_arena *arena = &self->elements.outputs->arena;
  const placer from = start_placing(self);
  self->is_flipped = DG_NEW(arena, bool, self->cells.count);
  for (int64_t e = 0; e < mesh->element_count; e++) {
    const dg_cell_kind kind = dg_kind_of_element(&self->elements, e);
    const dg_layer_node **nodes = &self->nodes[kind.shape][mesh->elements[e].order];
    if (!*nodes) *nodes = dg_layer_nodes(arena, kind.shape, kind.order);
    if (rises_from_origin(self)) check_facing(self, from, e);
    const dg_matrix positions = place_levels(self, from, e);
    for (int k = 0; k < self->layers; k++) {
      const plane first = plane_of(kind.shape, positions, k), second = plane_of(kind.shape, positions, k + 1);
      double volume = 0;
      for (int d = 0; d < 3; d++) volume += (first.normal[d] + second.normal[d]) * (second.centre[d] - first.centre[d]);
      self->is_flipped[e * self->layers + k] = volume < 0;
    }
  }
}

// The arrays ----------------------------------------------------------------------------------------------------------

// Where a row has the values of a layer's first or second side.
static const double *values_at(const volume_cells *self, const double *row, int levels, int count, int layer,
                               bool is_second) {
  return &row[(int64_t)count * (levels == 1 ? 0 : layer + (levels > self->layers && is_second))];
}

// From [node][level][component]. `cell` has room for the points of one, with zeros in the columns that pad it.
static void put_layers(const volume_cells *self, dg_writer *writer, int64_t e, dg_matrix rows, int levels,
                       dg_matrix cell) {
  const dg_element *element = &self->elements.mesh->elements[e];
  const dg_layer_node *nodes = self->nodes[element->shape][element->order];
  const int count = rows.columns / levels, points = rows.rows == 1 ? 1 : 2 * rows.rows;
  for (int k = 0; k < self->layers; k++) {
    const bool is_flipped = self->is_flipped[e * self->layers + k];
    for (int n = 0; n < points; n++)
      memcpy(dg_row(cell, n),
             values_at(self, dg_row(rows, nodes[n].base), levels, count, k, nodes[n].is_on_top != is_flipped),
             count * sizeof(double));
    dg_put(writer, cell.entries, sizeof(double) * points * cell.columns);
  }
}

static dg_matrix room_for_cell(const volume_cells *self, int width) {
  return dg_zeros(&self->elements.outputs->arena, 2 * self->elements.largest_cell, width);
}

static void put_points(const dg_vtu_cells *cells, dg_writer *writer) {
  const volume_cells *self = (const volume_cells *)cells;
  const placer from = start_placing(self);
  const dg_matrix cell = room_for_cell(self, 3);
  for (int64_t e = 0; e < self->elements.mesh->element_count; e++)
    put_layers(self, writer, e, place_levels(self, from, e), self->layers + 1, cell);
}

static void put_values(const dg_vtu_cells *cells, dg_writer *writer, const dg_output *output) {
  const volume_cells *self = (const volume_cells *)cells;
  dg_sampler *sampler = dg_sampler_of(&self->elements, output);
  const dg_matrix cell = room_for_cell(self, dg_width_of(cells, output));
  for (int64_t e = 0; e < self->elements.mesh->element_count; e++)
    put_layers(self, writer, e, dg_sample(sampler, e), output->field->space->height, cell);
}

const dg_vtu_cells *dg_cells_of_volume(dg_outputs *outputs) {
  const dg_field *heights = dg_heights_of(outputs);
  const dg_mesh *mesh = heights->space->mesh;
  const int layers = heights->space->height - 1;
  volume_cells *self = DG_NEW(&outputs->arena, volume_cells, 1);
  *self = (volume_cells){
      {DG_MAX(mesh->dim, 2), mesh->element_count * layers, kind_of, put_points, put_values, .are_layers = true},
      dg_element_cells_of(outputs),
      {.field = heights},
      layers};
  orient_cells(self);
  return &self->cells;
}
