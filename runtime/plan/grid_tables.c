#include "plan/grid_tables.h"

#include "plan/halo.h"
#include "plan/layout/grid.h"
#include "plan/layout/product.h"
#include "plan/whereabouts.h"

void *dg_plan_axis(dg_plan *plan, const dg_domain *set) {
  const int64_t packs = set->batches[DG_POINT].packs;
  const dg_table table = dg_plan_table(plan, packs * DG_AXIS_COMPONENTS * set->lanes * set->real_bytes);
  for (int64_t pack = 0; pack < packs; pack++)
    for (int lane = 0; lane < set->lanes; lane++) {
      double own[DG_AXIS_COMPONENTS];
      dg_describe_cell(set->axis, set->axis->first + dg_element_in_lane(set, DG_POINT, pack, lane), own);
      for (int c = 0; c < DG_AXIS_COMPONENTS; c++)
        dg_put_real(table.draft, set->real_bytes, (pack * DG_AXIS_COMPONENTS + c) * set->lanes + lane, own[c]);
    }
  return dg_publish(table);
}

static const char *address_of_cell(const dg_whereabouts *where, int64_t cell) {
  const dg_domain *grid = where->space->domain;
  return dg_address_of_pack(where, DG_POINT, dg_pack_of_cell(grid, cell), 0) +
         cell % grid->row_length % grid->lanes * grid->real_bytes;
}

// Of a slab that is one cell thick. With only one axis, that is one cell.
static int64_t packs_in_layer(const dg_domain *grid) {
  return grid->factor_count == 1 ? 1 : grid->batches[DG_POINT].packs / dg_set_along(grid, 0)->count;
}

// A rank that looks up gets the lowest layer of the rank above, laid out as in a field. The ranks form a ring even if
// the axis is not periodic, so that what lies past an edge is some cell's value.
static const char *open_layer(dg_plan *plan, const dg_kernel *kernel, const dg_whereabouts *where,
                              const dg_slot_info *slot) {
  const dg_domain *grid = where->space->domain;
  const int64_t first = slot->detail ? 0 : grid->count - grid->count / dg_set_along(grid, 0)->count;
  dg_halo *halo = dg_add_halo(plan, kernel, slot->index, grid->lanes);
  halo->points = packs_in_layer(grid) * grid->lanes;
  halo->bytes = halo->points * halo->components * grid->real_bytes;
  const dg_table table = dg_plan_table(plan, halo->points * sizeof(dg_halo_source));
  for (int64_t point = 0; point < halo->points; point++) {
    const int64_t cell = grid->factor_count == 1
                             ? 0
                             : dg_element_in_lane(grid, DG_POINT, point / grid->lanes, (int)(point % grid->lanes));
    ((dg_halo_source *)table.draft)[point] =
        (dg_halo_source){address_of_cell(where, first + cell), (int64_t)grid->lanes * grid->real_bytes};
  }
  halo->sources = dg_publish(table);
  const int count = halo->ranks->count,
            next[] = {(halo->ranks->rank + count - 1) % count, (halo->ranks->rank + 1) % count};
  dg_connect_halo(plan, halo, &(dg_message){next[!slot->detail], next[slot->detail], 0, halo->bytes}, 1);
  return halo->incoming;
}

void *dg_plan_shift(dg_plan *plan, const dg_kernel *kernel, const dg_slot_info *slot) {
  const dg_whereabouts where = dg_locate_temporary(plan, kernel, slot->index);
  const dg_domain *grid = where.space->domain;
  const dg_chain_info *chain = &DG_KERNEL_ITEMS(dg_chain_info, plan, kernel, chains)[slot->chain];
  const dg_groups groups = dg_groups_of(plan->domains, chain);
  const char *layer = grid->cut_count && slot->detail / 2 == 0 ? open_layer(plan, kernel, &where, slot) : NULL;
  const dg_table table = dg_plan_table(plan, groups.count * groups.size * sizeof(void *));
  for (int64_t block = 0; block < groups.count * groups.size; block++) {
    const dg_pack_run run = dg_product_block(plan->domains, chain, block);
    const int64_t cell = dg_cell_beyond(grid, run, slot->detail);
    const int64_t in_layer =
        run.first_pack % packs_in_layer(grid) * dg_pack_bytes(where.space, where.info->components, DG_POINT);
    ((const char **)table.draft)[block] = layer && cell == DG_NONE ? layer + in_layer : address_of_cell(&where, cell);
  }
  return dg_publish(table);
}
