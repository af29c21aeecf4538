// The elements of a mesh as Lagrange cells.
#include <string.h>

#include "output/lagrange_cell.h"
#include "output/outputs.h"
#include "output/resample.h"

typedef struct {
  dg_vtu_cells cells;
  dg_outputs *outputs;
  const dg_mesh *mesh;
  int orders[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1]; // of a cell, by its element's shape and order
  int largest_cell;
} mesh_cells;

static dg_cell_kind kind_of(const dg_vtu_cells *cells, int64_t cell) {
  const mesh_cells *self = (const mesh_cells *)cells;
  const dg_element *element = &self->mesh->elements[cell];
  return (dg_cell_kind){element->shape, self->orders[element->shape][element->order]};
}

static void put_points(const dg_vtu_cells *cells, dg_writer *writer) {
  const mesh_cells *self = (const mesh_cells *)cells;
  const dg_mesh *mesh = self->mesh;
  dg_arena *arena = &self->outputs->arena;
  dg_resampler resamplers[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1] = {0};
  double *points = DG_NEW(arena, double, 3 * self->largest_cell);
  for (const dg_element *element = mesh->elements; element < mesh->elements + mesh->element_count; element++) {
    dg_resampler *resampler = &resamplers[element->shape][element->order];
    if (!resampler->to_count)
      *resampler = dg_geometry_resampler(arena, element->shape, element->order,
                                         self->orders[element->shape][element->order], mesh->dim);
    for (int n = 0; n < resampler->from_count; n++)
      memcpy(&dg_resampler_input(resampler)[n * mesh->dim],
             &mesh->coords[mesh->connectivity[element->first_node + n] * mesh->dim], mesh->dim * sizeof(double));
    dg_resample(resampler, 3, points);
    dg_put(writer, points, 3 * resampler->to_count * sizeof *points);
  }
}

static void put_cell_data(const mesh_cells *self, dg_writer *writer, const dg_output *output) {
  const int width = dg_width_of(&self->cells, output);
  const double *values = dg_fetch_output(self->outputs, output);
  double *row = DG_NEW(&self->outputs->arena, double, width);
  for (int64_t e = 0; e < self->mesh->element_count; e++) {
    memcpy(row, &values[e * output->field->components], dg_count_of(output) * sizeof *row);
    dg_put(writer, row, width * sizeof *row);
  }
}

static void put_point_data(const mesh_cells *self, dg_writer *writer, const dg_output *output) {
  const dg_mesh *mesh = self->mesh;
  dg_arena *arena = &self->outputs->arena;
  const int count = dg_count_of(output), width = dg_width_of(&self->cells, output);
  const double *values = dg_fetch_output(self->outputs, output);
  dg_resampler resamplers[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1] = {0};
  double *rows = DG_NEW(arena, double, (size_t)width * self->largest_cell);
  int64_t point = 0;
  for (const dg_element *element = mesh->elements; element < mesh->elements + mesh->element_count; element++) {
    dg_resampler *resampler = &resamplers[element->shape][element->order];
    if (!resampler->to_count)
      *resampler = dg_field_resampler(arena, output->field->space->references[element->shape],
                                      self->orders[element->shape][element->order], count);
    for (int n = 0; n < resampler->from_count; n++, point++)
      memcpy(&dg_resampler_input(resampler)[n * count], &values[point * output->field->components],
             count * sizeof *values);
    dg_resample(resampler, width, rows);
    dg_put(writer, rows, (size_t)width * resampler->to_count * sizeof *rows);
  }
}

static void put_values(const dg_vtu_cells *cells, dg_writer *writer, const dg_output *output) {
  (dg_is_per_cell(output) ? put_cell_data : put_point_data)((const mesh_cells *)cells, writer, output);
}

static void choose_order(mesh_cells *self, const dg_element *element) {
  int order = element->order;
  for (const dg_output *output = self->outputs->items; output < self->outputs->items + self->outputs->count; output++)
    if (!dg_is_per_cell(output)) order = DG_MAX(order, output->field->space->references[element->shape]->recipe.order);
  self->orders[element->shape][element->order] = order;
  self->largest_cell = DG_MAX(self->largest_cell, dg_lagrange_cell_size(element->shape, order));
}

const dg_vtu_cells *dg_cells_of_mesh(dg_outputs *outputs) {
  const dg_mesh *mesh = outputs->items[0].field->space->mesh;
  mesh_cells *self = DG_NEW(&outputs->arena, mesh_cells, 1);
  *self = (mesh_cells){{mesh->dim, mesh->element_count, kind_of, put_points, put_values}, outputs, mesh};
  for (const dg_element *element = mesh->elements; element < mesh->elements + mesh->element_count; element++)
    if (!self->orders[element->shape][element->order]) choose_order(self, element);
  return &self->cells;
}
