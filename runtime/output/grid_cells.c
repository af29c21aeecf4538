// The cells along the free axes of outputs on grids, as Lagrange cells.
//
// If the axis that ranks split is free, each rank writes its slab. An output that fixes that axis is on one rank, and
// another output may be on another. So all ranks get its values, and unless there are slabs the first writes every
// cell.
#include <math.h>

#include "output/lagrange_cell.h"
#include "output/slice.h"
#include "plan/layout/grid.h"

typedef struct {
  dg_vtu_cells cells;
  dg_outputs *outputs;
  dg_free_axes free_axes;
  int order;
  int64_t first, total;      // this rank's first cell, and the cells of all
  const double **whole_rows; // [output]: for all cells, if it has been passed round
} grid_cells;

static dg_cell_kind kind_of(const dg_vtu_cells *cells, int64_t cell) {
  (void)cell;
  const grid_cells *self = (const grid_cells *)cells;
  return (dg_cell_kind){dg_shape_along(&self->free_axes), self->order};
}

static void put_points(const dg_vtu_cells *cells, dg_writer *writer) {
  const grid_cells *self = (const grid_cells *)cells;
  const dg_matrix nodes = dg_lagrange_cell_nodes(&self->outputs->arena, dg_shape_along(&self->free_axes), self->order);
  const dg_matrix points = dg_zeros(&self->outputs->arena, nodes.rows, 3);
  for (int64_t cell = self->first; cell < self->first + cells->count; cell++) {
    int64_t indices[DG_MOST_GRID_AXES] = {0};
    dg_split_cell_number(&self->free_axes, cell, indices);
    for (int n = 0; n < nodes.rows; n++)
      for (int a = 0; a < self->free_axes.count; a++)
        dg_row(points, n)[a] = dg_position_in_cell(self->free_axes.axes[a], indices[a], dg_row(nodes, n)[a]);
    dg_put(writer, points.entries, 3 * nodes.rows * sizeof(double));
  }
}

static int64_t reals_in_cell(const grid_cells *self, const dg_output *output) {
  const int64_t rows =
      dg_is_per_cell(output) ? 1 : dg_lagrange_cell_size(dg_shape_along(&self->free_axes), self->order);
  return rows * dg_width_of(&self->cells, output);
}

static void put_values(const dg_vtu_cells *cells, dg_writer *writer, const dg_output *output) {
  const grid_cells *self = (const grid_cells *)cells;
  const int64_t reals = reals_in_cell(self, output);
  const double *whole = self->whole_rows[output - self->outputs->items];
  if (whole) {
    dg_put(writer, &whole[self->first * reals], cells->count * reals * sizeof *whole);
    return;
  }
  const dg_slicer slicer = dg_slicer_of(&self->outputs->arena, output, self->order);
  const double *values = dg_fetch_output(self->outputs, output);
  double *rows = DG_NEW(&self->outputs->arena, double, reals);
  for (int64_t cell = self->first; cell < self->first + cells->count; cell++) {
    dg_slice_cell(&slicer, values, cell, dg_width_of(cells, output), rows);
    dg_put(writer, rows, reals * sizeof *rows);
  }
}

// Ranks ---------------------------------------------------------------------------------------------------------------

// Ranks that disagreed would add up different slices.
static void check_same_outputs(const dg_outputs *outputs, const dg_ranks *ranks) {
  uint32_t hash = 1;
  for (const dg_output *output = outputs->items; output < outputs->items + outputs->count; output++) {
    const dg_ranks *own = dg_ranks_of_space(output->field->space);
    if (own && (own->rank != dg_own_rank(ranks) || own->count != dg_rank_count(ranks)))
      DG_REFUSE_OUTPUTS(outputs, "\"%s\" is spread over other ranks than the fields before it; write a file for each",
                        output->name);
    double traits[2 + DG_MOST_GRID_AXES] = {dg_count_of(output), output->field->space->points[DG_POINT]};
    for (int axis = 0; axis < DG_MOST_GRID_AXES; axis++)
      traits[2 + axis] = output->slice && output->slice->fixed[axis] ? output->slice->at[axis] : INFINITY;
    for (size_t i = 0; i < sizeof traits; i++) hash = (hash ^ ((const unsigned char *)traits)[i]) * 16777619;
  }
  double range[] = {hash, -(double)hash};
  dg_reduce_over(ranks, DG_MAXIMUM, range, 2);
  if (range[0] != -range[1]) DG_REFUSE_OUTPUTS(outputs, "the ranks were given different outputs or slices");
}

// The ranks that do not have the slice add zeros.
static const double *pass_round(const grid_cells *self, const dg_ranks *ranks, const dg_output *output) {
  enum { MOST_AT_ONCE = 1 << 24 };
  const int64_t reals = reals_in_cell(self, output), count = self->total * reals;
  const dg_slicer slicer = dg_slicer_of(&self->outputs->arena, output, self->order);
  const double *values = dg_fetch_output(self->outputs, output);
  double *rows = DG_NEW(&self->outputs->arena, double, count);
  for (int64_t cell = 0; cell < self->total; cell++)
    dg_slice_cell(&slicer, values, cell, dg_width_of(&self->cells, output), &rows[cell * reals]);
  for (int64_t done = 0; done < count; done += MOST_AT_ONCE)
    dg_reduce_over(ranks, DG_SUM, &rows[done], (int)DG_MIN(count - done, MOST_AT_ONCE));
  return rows;
}

static void share_out(grid_cells *self, const dg_ranks *ranks) {
  check_same_outputs(self->outputs, ranks);
  if (ranks->rank > 0) self->cells.count = 0;
  for (int i = 0; i < self->outputs->count; i++) {
    const dg_output *output = &self->outputs->items[i];
    if (!dg_ranks_of_space(output->field->space)) continue;
    const dg_domain *slab = dg_first_set_of(output->field->space->domain);
    const int64_t across = self->total / slab->axis->cells;
    if (output->slice && output->slice->fixed[0])
      self->whole_rows[i] = pass_round(self, ranks, output);
    else
      self->first = slab->axis->first * across, self->cells.count = slab->count * across;
  }
}

const dg_vtu_cells *dg_cells_of_grid(dg_outputs *outputs) {
  const dg_free_axes free_axes = dg_free_axes_of(outputs->items);
  grid_cells *self = DG_NEW(&outputs->arena, grid_cells, 1);
  *self =
      (grid_cells){{free_axes.count, 0, kind_of, put_points, put_values}, outputs, free_axes, .order = 1, .total = 1};
  self->whole_rows = DG_NEW(&outputs->arena, const double *, outputs->count);
  for (int a = 0; a < free_axes.count; a++) self->total *= free_axes.axes[a]->cells;
  for (int i = 0; i < outputs->count; i++) self->order = DG_MAX(self->order, dg_degree_of(&outputs->items[i]));
  self->cells.count = self->total;
  const dg_ranks *ranks = dg_ranks_of_outputs(outputs->items, outputs->count);
  if (ranks) share_out(self, ranks);
  return &self->cells;
}
