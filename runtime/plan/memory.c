// A plan's memory, which is its backend's.
#include "base/error.h"
#include "plan/plan.h"

void *dg_plan_memory(dg_plan *plan, size_t bytes) {
  DG_PUSH(&plan->arena, plan->allocations, (dg_buffer){NULL, bytes});
  void **memory = &plan->allocations.items[plan->allocations.count - 1].values;
  dg_raise_on_failure(plan->backend->alloc(bytes, memory));
  return *memory;
}

dg_table dg_plan_table(dg_plan *plan, size_t bytes) {
  dg_table table = {dg_plan_memory(plan, bytes), .bytes = bytes, plan->backend};
  table.draft = plan->backend->mirror(&plan->scratch, table.address, bytes);
  plan->backend->spread(table.address, bytes);
  return table;
}

void *dg_publish(dg_table table) {
  dg_raise_on_failure(table.backend->upload(table.address, table.draft, table.bytes));
  return table.address;
}
