// Products of sets. The items that differ only in the last factor are a row, and each row starts a new pack. A block
// lies within a row, so in any other factor it is at one item.
//
// Blocks come in groups, each of which one thread, or one block of a GPU's threads, runs in order. If the chain
// collapses onto a factor, a group is all the blocks that add to the same items of it. Otherwise it is one block.
#pragma once

#include "plan/layout/domain.h"

// Its factors come before it among `domains`.
void dg_product_init(const dg_module_info *module, const dg_domain *domains, const dg_domain_info *info,
                     dg_domain *product);

typedef struct {
  int64_t count, size; // of the groups; of each, in blocks
} dg_groups;

dg_groups dg_groups_of(const dg_domain *domains, const dg_chain_info *chain);

// Blocks are numbered group after group.
dg_pack_run dg_product_block(const dg_domain *domains, const dg_chain_info *chain, int64_t block);

// Fills the table for a DG_SLOT_FACTOR, which has an entry for each block.
void dg_place_blocks(const dg_domain *domains, const dg_chain_info *chain, const dg_domain *factor,
                     dg_block_place *places);
