// The elements of a mesh as Lagrange cells.
#include <string.h>

#include "output/sampler.h"

typedef struct {
  dg_vtu_cells cells;
  dg_element_cells elements;
} mesh_cells;

static dg_cell_kind kind_of(const dg_vtu_cells *cells, int64_t cell) {
  return dg_kind_of_element(&((const mesh_cells *)cells)->elements, cell);
}

static void put_values(const dg_vtu_cells *cells, dg_writer *writer, const dg_output *output) {
  const dg_element_cells *elements = &((const mesh_cells *)cells)->elements;
  dg_sampler *sampler = dg_sampler_of(elements, output);
  const dg_matrix padded =
      dg_zeros(&elements->outputs->arena, elements->largest_cell, output ? dg_width_of(cells, output) : 3);
  for (int64_t e = 0; e < cells->count; e++) {
    const dg_matrix rows = dg_sample(sampler, e);
    for (int n = 0; n < rows.rows; n++) memcpy(dg_row(padded, n), dg_row(rows, n), rows.columns * sizeof(double));
    dg_put(writer, padded.entries, sizeof(double) * rows.rows * padded.columns);
  }
}

static void put_points(const dg_vtu_cells *cells, dg_writer *writer) { put_values(cells, writer, NULL); }

const dg_vtu_cells *dg_cells_of_mesh(dg_outputs *outputs) {
  const dg_mesh *mesh = outputs->items[0].field->space->mesh;
  mesh_cells *self = DG_NEW(&outputs->arena, mesh_cells, 1);
  *self = (mesh_cells){{mesh->dim, mesh->element_count, kind_of, put_points, put_values}, dg_element_cells_of(outputs)};
  return &self->cells;
}
