// An output on a grid, as a function of its free axes: those that its slice does not fix. Their cells are numbered
// through all ranks, with the last axis varying fastest.
#pragma once

#include "output/outputs.h"
#include "output/resample.h"

typedef struct {
  int count;
  int numbers[DG_MOST_GRID_AXES]; // among the grid's
  const dg_axis *axes[DG_MOST_GRID_AXES];
} dg_free_axes;

dg_free_axes dg_free_axes_of(const dg_output *output);

// Fills indices[free axis].
void dg_split_cell_number(const dg_free_axes *free_axes, int64_t cell, int64_t *indices);

static inline dg_shape dg_shape_along(const dg_free_axes *free_axes) {
  return free_axes->count == 1 ? DG_LINE : free_axes->count == 2 ? DG_QUAD : DG_HEX;
}

// Raises unless the slice lies in its grid, and leaves the same axes as the first output's.
void dg_check_slice(const dg_outputs *outputs, const dg_output *output);

// The highest along any axis of its grid.
int dg_degree_of(const dg_output *output);

typedef struct {
  const dg_output *output;
  dg_free_axes free_axes;
  int64_t indices[DG_MOST_GRID_AXES]; // of the cell, along each fixed axis
  // Each mode or point of the field adds to one of the resampler's inputs, times its weight.
  int *inputs;
  double *weights;
  dg_resampler resampler;
} dg_slicer;

dg_slicer dg_slicer_of(dg_arena *arena, const dg_output *output, int cell_order);

// Fills rows[node of the Lagrange cell][width] from what dg_fetch_output gave, or one row for a field per cell. It
// leaves alone the columns beyond the output's, and does nothing if another rank has the cell.
void dg_slice_cell(const dg_slicer *slicer, const double *values, int64_t cell, int width, double *rows);
