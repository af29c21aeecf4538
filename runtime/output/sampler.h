// A mesh's geometry and fields at the nodes of its elements' Lagrange cells.
#pragma once

#include "output/outputs.h"
#include "output/resample.h"

typedef struct {
  dg_outputs *outputs;
  const dg_mesh *mesh;
  int orders[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1]; // of a cell, by its element's shape and order
  int largest_cell;
} dg_element_cells;

dg_element_cells dg_element_cells_of(dg_outputs *outputs);

static inline dg_cell_kind dg_kind_of_element(const dg_element_cells *cells, int64_t e) {
  const dg_element *element = &cells->mesh->elements[e];
  return (dg_cell_kind){element->shape, cells->orders[element->shape][element->order]};
}

typedef struct dg_sampler dg_sampler;

// Of the positions, with three components, if the output is NULL. Otherwise it lasts until another field is fetched.
dg_sampler *dg_sampler_of(const dg_element_cells *cells, const dg_output *output);

// [node][level][component] of one element, or a single row for a field per element. It lasts until the next call.
dg_matrix dg_sample(dg_sampler *sampler, int64_t e);
