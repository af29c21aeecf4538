#include "plan/layout/product.h"

#include "base/error.h"

void dg_product_init(const dg_module_info *module, const dg_domain *domains, const dg_domain_info *info,
                     dg_domain *product) {
  const int32_t *factors = DG_ITEMS(int32_t, module, info->factors);
  product->shapes = 1U << DG_POINT, product->domains = domains;
  product->factors = factors, product->factor_count = (int)info->factors.count;
  const dg_domain *last = &domains[factors[product->factor_count - 1]];
  // In a double, which cannot overflow before the size has been checked.
  double rows = 1;
  for (int f = 0; f < product->factor_count - 1; f++) rows *= (double)domains[factors[f]].count;
  if (rows * (double)last->count > (double)DG_MOST_ITEMS)
    dg_raise(DG_ERROR_ARGUMENT, "%s_create: the set %s cannot have %.0f items", DG_ITEMS(char, module, module->name),
             product->name, rows * (double)last->count);
  const int64_t row_count = last->count ? (int64_t)rows : 0;
  product->count = row_count * last->count;
  product->row_length = last->count;
  product->batches[DG_POINT] = (dg_batch){product->count, row_count * last->batches[DG_POINT].packs};
}

// Groups --------------------------------------------------------------------------------------------------------------

// The rows of a product that has items, as [outer][own][inner] about one of its factors. The own rows of a factor that
// takes in the last set are that factor's rows; those of any other are its items.
typedef struct {
  int64_t outer, own, inner;
  bool is_last;
} row_grid;

static row_grid rows_about(const dg_domain *domains, const dg_domain *product, const dg_domain *factor) {
  const int32_t first_set = factor->factor_count ? factor->factors[0] : (int32_t)(factor - domains);
  int first = 0;
  while (product->factors[first] != first_set) first++;
  const int end = first + DG_MAX(factor->factor_count, 1);
  row_grid grid = {1, 1, 1, end == product->factor_count};
  for (int f = 0; f < product->factor_count - 1; f++)
    *(f < first ? &grid.outer : f < end ? &grid.own : &grid.inner) *= domains[product->factors[f]].count;
  return grid;
}

static row_grid rows_of_chain(const dg_domain *domains, const dg_chain_info *chain) {
  return rows_about(domains, &domains[chain->domain], &domains[chain->onto == DG_NONE ? chain->domain : chain->onto]);
}

static int64_t blocks_in_row(const dg_domain *domains, const dg_chain_info *chain) {
  return dg_ceil_div(dg_packs_in_row(&domains[chain->domain]), chain->packs);
}

dg_groups dg_groups_of(const dg_domain *domains, const dg_chain_info *chain) {
  if (!domains[chain->domain].count) return (dg_groups){0, 1};
  const row_grid rows = rows_of_chain(domains, chain);
  const int64_t across = blocks_in_row(domains, chain);
  return rows.is_last ? (dg_groups){rows.own * across, rows.outer}
                      : (dg_groups){rows.own, rows.outer * rows.inner * across};
}

dg_pack_run dg_product_block(const dg_domain *domains, const dg_chain_info *chain, int64_t block) {
  const row_grid rows = rows_of_chain(domains, chain);
  const int64_t across = blocks_in_row(domains, chain), row_packs = dg_packs_in_row(&domains[chain->domain]);
  const int64_t size = dg_groups_of(domains, chain).size, group = block / size, turn = block % size;
  int64_t row = rows.is_last
                    ? turn * rows.own + group / across
                    : (turn / across / rows.inner * rows.own + group) * rows.inner + turn / across % rows.inner;
  if (domains[chain->domain].is_grid && chain->onto == DG_NONE) row = domains[chain->domain].row_order[row];
  const int64_t start = (rows.is_last ? group : turn) % across * chain->packs;
  return (dg_pack_run){DG_POINT, row * row_packs + start, DG_MIN(chain->packs, row_packs - start)};
}

void dg_place_blocks(const dg_domain *domains, const dg_chain_info *chain, const dg_domain *factor,
                     dg_block_place *places) {
  const dg_domain *product = &domains[chain->domain];
  const dg_groups groups = dg_groups_of(domains, chain);
  for (int64_t block = 0; block < groups.count * groups.size; block++) {
    const row_grid rows = rows_about(domains, product, factor);
    const dg_pack_run run = dg_product_block(domains, chain, block);
    const int64_t first = dg_element_in_lane(product, DG_POINT, run.first_pack, 0);
    const int64_t item = (rows.is_last ? first : first / product->row_length / rows.inner) % factor->count;
    const int64_t column = item % factor->row_length;
    places[block] =
        (dg_block_place){item,
                         item / factor->row_length * dg_packs_in_row(factor) + column / factor->lanes,
                         block % groups.size,
                         (int32_t)(column % factor->lanes),
                         (int32_t)dg_items_in_packs(product, DG_POINT, run.first_pack, run.packs),
                         (block + 1) % groups.size == 0,
                         column + 1 < factor->row_length ? 1 : (int32_t)(factor->lanes - column % factor->lanes)};
  }
}
