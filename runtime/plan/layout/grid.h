// Grids: products whose sets are all axes. Ranks split the first axis into slabs. Cells are numbered within this
// rank's slab, and ways are those of abi/module.h.
#pragma once

#include "plan/layout/domain.h"

// Checks the user's description of an axis, and gives the number of this rank's cells along it.
int64_t dg_axis_init(dg_arena *arena, const dg_module_info *module, const dg_domain_info *info, const dg_grid *given,
                     dg_domain *set);

// For any product, after dg_product_init.
void dg_grid_init(dg_arena *arena, const dg_module_info *module, dg_domain *product);

static inline const dg_domain *dg_set_along(const dg_domain *grid, int axis) {
  return &grid->domains[grid->factors[axis]];
}

// Counting through all ranks: the position of a face, and that of a place in a cell, from -1 to 1.
double dg_face_position(const dg_axis *axis, int64_t face);
double dg_position_in_cell(const dg_axis *axis, int64_t cell, double place);

void dg_describe_cell(const dg_axis *axis, int64_t cell, double components[DG_AXIS_COMPONENTS]);

// A cell's number along an axis, and in the whole grid, counting through all ranks.
int64_t dg_index_along(const dg_domain *grid, int64_t cell, int axis);
int64_t dg_first_cell_of(const dg_domain *set);

// Past an edge it is the cell itself. DG_NONE if another rank has it, or would if the axis were periodic.
int64_t dg_next_cell(const dg_domain *grid, int64_t cell, int way);

// The next cell after the one that DG_SLOT_SHIFT names for a block.
int64_t dg_cell_beyond(const dg_domain *grid, dg_pack_run block, int way);

static inline int64_t dg_pack_of_cell(const dg_domain *grid, int64_t cell) {
  return cell / grid->row_length * dg_packs_in_row(grid) + cell % grid->row_length / grid->lanes;
}
