#include "plan/together.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static bool is_set(const dg_module_info *module, uint32_t d) {
  return DG_ITEMS(dg_domain_info, module, module->domains)[d].shapes == 1U << DG_POINT;
}

// A product is dealt out by its first factor, and every rank has the whole of the others.
static bool is_product_or_later_factor(const dg_module_info *module, uint32_t d) {
  const dg_domain_info *domains = DG_ITEMS(dg_domain_info, module, module->domains);
  for (const dg_domain_info *product = domains; product < domains + module->domains.count; product++)
    for (uint32_t f = 1; f < product->factors.count; f++)
      if (DG_ITEMS(int32_t, module, product->factors)[f] == (int32_t)d) return true;
  return domains[d].factors.count;
}

static const dg_ranks *ranks_of_domain(const dg_module_info *module, const dg_argument *domains, uint32_t d) {
  if (!is_set(module, d)) return dg_ranks_of(domains[d].pointer);
  if (is_product_or_later_factor(module, d)) return NULL;
  if (DG_ITEMS(dg_domain_info, module, module->domains)[d].grid.count)
    return domains[d].pointer ? ((const dg_grid *)domains[d].pointer)->ranks : NULL;
  for (uint32_t mesh = 0; mesh < module->domains.count; mesh++)
    if (!is_set(module, mesh) && dg_ranks_of(domains[mesh].pointer)) return dg_ranks_of(domains[mesh].pointer);
  return NULL;
}

static uint32_t mixed(uint32_t hash, uint32_t value) { return (hash ^ value) * 16777619; }

// Of what decides the sizes and the order of messages.
static uint32_t signature_of(const dg_module_info *module) {
  uint32_t hash = mixed(mixed(mixed(1, module->real_bytes), module->lanes), module->is_cuda);
  for (uint32_t s = 0; s < module->spaces.count; s++) {
    const dg_space_info *space = &DG_ITEMS(dg_space_info, module, module->spaces)[s];
    hash = mixed(mixed(mixed(hash, space->order), space->family), space->degree);
  }
  for (uint32_t k = 0; k < module->kernels.count; k++) {
    const dg_span temporaries = DG_ITEMS(dg_kernel_info, module, module->kernels)[k].temporaries;
    for (uint32_t t = 0; t < temporaries.count; t++) {
      const dg_temporary_info *info = &DG_ITEMS(dg_temporary_info, module, temporaries)[t];
      hash = mixed(mixed(mixed(hash, info->space), info->components), info->chain);
    }
  }
  return hash;
}

static uint32_t mixed_with_position(uint32_t hash, double position) {
  uint32_t halves[2];
  memcpy(halves, &(double){position + 0.0}, sizeof halves); // the sum turns -0 into 0
  return mixed(mixed(hash, halves[0]), halves[1]);
}

// The grid has not been checked yet.
static uint32_t mixed_with_axis(uint32_t hash, const dg_grid *grid, int axis) {
  const int64_t cells = grid->cells[axis];
  hash = mixed(mixed(hash, (uint32_t)cells), grid->periodic[axis]);
  if (!grid->faces[axis]) return mixed_with_position(mixed_with_position(hash, grid->low[axis]), grid->high[axis]);
  for (int64_t face = 0; face <= cells && cells <= DG_MOST_ITEMS; face++)
    hash = mixed_with_position(hash, grid->faces[axis][face]);
  return hash;
}

// Of the grids in the products that start with the set `d`.
static uint32_t signature_of_grids(const dg_module_info *module, const dg_argument *given, uint32_t d) {
  const dg_domain_info *domains = DG_ITEMS(dg_domain_info, module, module->domains);
  uint32_t hash = 1;
  for (const dg_domain_info *product = domains; product < domains + module->domains.count; product++) {
    const int32_t *factors = DG_ITEMS(int32_t, module, product->factors);
    for (uint32_t f = 0; f < product->factors.count && factors[0] == (int32_t)d; f++) {
      const dg_grid *grid = domains[factors[f]].grid.count ? given[factors[f]].pointer : NULL;
      if (grid) hash = mixed_with_axis(hash, grid, domains[factors[f]].axis);
    }
  }
  return hash;
}

static dg_status check_same(const dg_ranks *ranks, const dg_module_info *module, uint32_t signature,
                            const char *complaint) {
  double range[2] = {signature, -(double)signature};
  const dg_status status = ranks->reduce(ranks, DG_MAXIMUM, range, 2);
  if (status != DG_OK || range[0] == -range[1]) return status;
  return dg_fail(DG_ERROR_ARGUMENT, "%s_create: %s", DG_ITEMS(char, module, module->name), complaint);
}

dg_status dg_agree_on_plan(const dg_module_info *module, const dg_argument *domains, dg_status own) {
  for (uint32_t d = 0; d < module->domains.count; d++) own = dg_agree(ranks_of_domain(module, domains, d), own);
  return own;
}

dg_status dg_join_ranks(dg_plan *plan, const dg_module_info *module, const dg_argument *domains) {
  dg_ranks **own = plan ? plan->ranks = calloc(module->domains.count + 1, sizeof *plan->ranks) : NULL;
  dg_status status = own ? DG_OK : dg_fail(DG_ERROR_MEMORY, "out of memory: could not allocate a plan");
  status = dg_agree_on_plan(module, domains, status);
  for (uint32_t d = 0; own && status == DG_OK && d < module->domains.count; d++) {
    const dg_ranks *ranks = ranks_of_domain(module, domains, d);
    if (!ranks) continue;
    status = check_same(ranks, module, signature_of(module),
                        "the ranks run objects that were compiled differently; give them all the same one");
    if (status == DG_OK && DG_ITEMS(dg_domain_info, module, module->domains)[d].grid.count)
      status = check_same(ranks, module, signature_of_grids(module, domains, d),
                          "the ranks were given different grids; describe the whole of each on all of them");
    if (status == DG_OK) status = ranks->duplicate(ranks, &own[d]);
  }
  return status;
}

void dg_leave_ranks(dg_plan *plan) {
  for (uint32_t d = 0; plan->ranks && d < plan->module->domains.count; d++)
    if (plan->ranks[d]) plan->ranks[d]->release(plan->ranks[d]);
  free(plan->ranks);
}
