// A plan's memory, which is the GPU's if the module is for one.
#include "base/error.h"
#include "cuda/driver.h"
#include "plan/pages.h"
#include "plan/plan.h"

dg_status dg_alloc(bool on_device, size_t bytes, void **zeroed) {
  if (on_device) return dg_cuda_alloc(bytes, zeroed);
  *zeroed = dg_pages_alloc(bytes);
  return *zeroed ? DG_OK : dg_fail(DG_ERROR_MEMORY, "out of memory: could not allocate %zu bytes", bytes);
}

void dg_free(bool on_device, void *memory, size_t bytes) {
  if (on_device)
    dg_cuda_free(memory);
  else
    dg_pages_free(memory, bytes);
}

void *dg_plan_memory(dg_plan *plan, size_t bytes) {
  DG_PUSH(&plan->arena, plan->allocations, (dg_buffer){NULL, bytes});
  void **memory = &plan->allocations.items[plan->allocations.count - 1].values;
  dg_raise_on_failure(dg_alloc(plan->module->is_cuda, bytes, memory));
  return *memory;
}

dg_table dg_plan_table(dg_plan *plan, size_t bytes) {
  dg_table table = {dg_plan_memory(plan, bytes), .bytes = bytes};
  table.draft = plan->module->is_cuda ? dg_arena_alloc(&plan->scratch, bytes, 1) : table.address;
  if (!plan->module->is_cuda) dg_pages_spread(table.address, bytes);
  return table;
}

void *dg_publish(dg_table table) {
  if (table.draft != table.address) dg_raise_on_failure(dg_cuda_upload(table.address, table.draft, table.bytes));
  return table.address;
}
