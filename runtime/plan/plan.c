#include "plan/plan.h"

#include <omp.h>
#include <stdlib.h>

#include "base/error.h"
#include "cuda/driver.h"
#include "cuda/halo.h"
#include "cuda/launch.h"
#include "plan/binding.h"
#include "plan/pages.h"
#include "plan/product.h"
#include "plan/together.h"

static void allocate_buffers(dg_plan *plan) {
  for (dg_buffer *buffer = plan->buffers.items; buffer && buffer < plan->buffers.items + plan->buffers.count;
       buffer++) {
    buffer->values = dg_plan_memory(plan, buffer->bytes);
    if (!plan->module->is_cuda) dg_pages_spread(buffer->values, buffer->bytes);
  }
}

static void allocate_thread_memory(dg_plan *plan) {
  for (int part = 0; part < plan->parts; part++) {
    plan->pools[part].values = dg_plan_memory(plan, plan->pools[part].bytes);
    plan->scratch_pointers[part] = plan->scratches[part].values = dg_plan_memory(plan, plan->scratches[part].bytes);
  }
#pragma omp parallel for schedule(static)
  for (int part = 0; part < plan->parts; part++) {
    dg_pages_touch(plan->pools[part].values, plan->pools[part].bytes);
    dg_pages_touch(plan->scratches[part].values, plan->scratches[part].bytes);
  }
}

static void prepare_kernels(dg_plan *plan) {
  const dg_module_info *module = plan->module;
  plan->parts = omp_get_max_threads();
  plan->pools = DG_NEW(&plan->arena, dg_buffer, plan->parts);
  plan->scratches = DG_NEW(&plan->arena, dg_buffer, plan->parts);
  plan->scratch_pointers = DG_NEW(&plan->arena, void *, plan->parts);
  plan->kernels = DG_NEW(&plan->arena, dg_kernel, module->kernels.count);
  for (uint32_t k = 0; k < module->kernels.count; k++) {
    plan->kernels[k].info = &DG_ITEMS(dg_kernel_info, module, module->kernels)[k];
    dg_kernel_schedule(plan, &plan->kernels[k]);
  }
  allocate_buffers(plan);
  if (!module->is_cuda) allocate_thread_memory(plan);
  for (uint32_t k = 0; k < module->kernels.count; k++) {
    dg_kernel_bind(plan, &plan->kernels[k]);
    dg_prepare_launches(plan, &plan->kernels[k]);
  }
  plan->partials.values = dg_arena_alloc(&plan->arena, plan->partials.bytes, 1);
}

typedef struct {
  dg_plan *plan;
  const dg_device_code *code;
  const dg_argument *domains;
} creation;

static void allocate_domains(void *context) {
  dg_plan *plan = context;
  plan->domains = DG_NEW(&plan->arena, dg_domain, plan->module->domains.count);
}

// Ranks talk while they bind a mesh, so they must agree on any failure before the next.
static dg_status bind_meshes(dg_plan *plan, const dg_argument *domains) {
  const dg_module_info *module = plan->module;
  dg_status status = dg_agree_on_plan(module, domains, dg_guard(allocate_domains, plan));
  for (uint32_t d = 0; status == DG_OK && d < module->domains.count; d++) {
    const dg_domain_info *info = &DG_ITEMS(dg_domain_info, module, module->domains)[d];
    if (info->factors.count || info->shapes == 1U << DG_POINT) continue;
    if (domains[d].pointer) status = dg_bind_mesh(&plan->arena, module, info, domains[d].pointer, &plan->domains[d]);
    status = dg_agree_on_plan(module, domains, status);
  }
  return status;
}

static void create(void *context) {
  const creation *request = context;
  dg_plan *plan = request->plan;
  const dg_module_info *module = plan->module;
  dg_check_processor(module);
  if (module->is_cuda) dg_load_device_code(plan, request->code);
  for (uint32_t d = 0; d < module->domains.count; d++) {
    const dg_domain_info *info = &DG_ITEMS(dg_domain_info, module, module->domains)[d];
    if (info->factors.count)
      dg_product_init(plan, info, &plan->domains[d]);
    else
      dg_domain_init(&plan->arena, module, info, request->domains[d], &plan->domains[d]);
    plan->domains[d].sharers = &plan->ranks[info->factors.count ? plan->domains[d].factors[0] : (int32_t)d];
  }
  plan->spaces = DG_NEW(&plan->arena, dg_space, module->spaces.count);
  for (uint32_t s = 0; s < module->spaces.count; s++) {
    const dg_space_info *info = &DG_ITEMS(dg_space_info, module, module->spaces)[s];
    dg_space_init(&plan->arena, module, info, &plan->domains[info->domain], &plan->spaces[s]);
  }
  prepare_kernels(plan);
  dg_prepare_device_halos(plan);
  dg_arena_free(&plan->scratch);
}

dg_status dg_plan_create(const dg_module_info *module, const dg_device_code *code, const dg_argument *domains,
                         dg_plan **plan) {
  if (plan) *plan = NULL;
  if (module->abi_version != DG_ABI_VERSION)
    return dg_fail(
        DG_ERROR_UNSUPPORTED,
        "an object was compiled for version %d of libdg's binary interface, and this library has version %d; "
        "compile it again with the dgc that came with this library",
        module->abi_version, DG_ABI_VERSION);
  if (!plan)
    return dg_agree_on_plan(
        module, domains, dg_fail(DG_ERROR_ARGUMENT, "a module's create was given NULL in place of the plan's address"));
  creation request = {calloc(1, sizeof(dg_plan)), code, domains};
  if (request.plan) request.plan->module = module;
  dg_status status = dg_join_ranks(request.plan, module, domains);
  if (status == DG_OK) status = bind_meshes(request.plan, domains);
  if (status == DG_OK) status = dg_agree_on_plan(module, domains, dg_guard(create, &request));
  if (status == DG_OK)
    *plan = request.plan;
  else
    dg_plan_destroy(request.plan);
  return status;
}

void dg_plan_destroy(dg_plan *plan) {
  if (!plan) return;
  dg_leave_ranks(plan);
  for (int64_t i = 0; i < plan->allocations.count; i++)
    dg_free(plan->module->is_cuda, plan->allocations.items[i].values, plan->allocations.items[i].bytes);
  dg_gemm_destroy(plan->gemm);
  dg_cuda_unload(plan->device_module);
  dg_cuda_unload(plan->packing_module);
  for (uint32_t d = 0; plan->domains && d < plan->module->domains.count; d++) dg_mesh_destroy(plan->domains[d].given);
  dg_arena_free(&plan->scratch);
  dg_arena_free(&plan->arena);
  free(plan);
}

const dg_space *dg_plan_space(const dg_plan *plan, int64_t space) { return plan ? &plan->spaces[space] : NULL; }
