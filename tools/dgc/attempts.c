// --dg-split goes by an estimate of the registers, which errs high. So a kernel first keeps work that may be a little
// too large. If ptxas then makes a launch spill, or gives it so many registers that few threads are resident, the
// kernel is planned again with fewer to spend. The new cuts stay if they spill less, or gain more than their traffic
// costs. A long kernel is costly to try again, so it is cut finely from the start, and that stands.
#include "attempts.h"

#include <math.h>

#include "analysis/cost.h"
#include "analysis/launches.h"
#include "analysis/pressure.h"
#include "pipeline.h"
#include "report/report.h"

enum { MOST_RETRIES = 5, FEWEST_REGISTERS = 72, LONG_KERNEL = 10000 };

// What has become of a kernel that had `budget` registers to spend.
typedef struct {
  int budget;
  int64_t spill_bytes;
  double time;           // predicted, as bytes for each item
  int spilling, starved; // the estimate of the worst chain with that trouble, or 0
} verdict;

typedef struct {
  verdict best, latest;
  int next_budget; // 0 once the search is over
  bool is_long;
} search;

static search start_search(MlirOperation kernel, const options *chosen) {
  int64_t code = 0;
  EACH_OP (op, ir_body(kernel)) code += chosen->gpu ? device_code_of_step(op) : 0;
  const bool is_long = code > LONG_KERNEL;
  return (search){.next_budget = is_long ? ESTIMATE_FOR_AMPLE_OCCUPANCY : MOST_REGISTERS_IN_A_THREAD * 5 / 4, is_long};
}

static MlirOperation copy_of(MlirOperation module) {
  ir_use_context(ir_context()); // a copy may get the address of one that is gone
  return mlirOperationClone(module);
}

void discard_attempt(compilation *made) {
  if (made->planned.ptr) mlirOperationDestroy(made->planned);
  if (made->lowered.ptr) mlirOperationDestroy(made->lowered);
  *made = (compilation){0};
}

// The formula of a grid's cell is never cut, so planning it again would change nothing.
static bool has_whole_cells(MlirOperation planned_kernel) {
  EACH (chain, chains_of(planned_kernel))
    EACH_IN (op, *chain)
      if (kind_of(op) == OP_ITEMWISE) return true;
  return false;
}

// Most of these would spill, and so be given every register, at the price of compiling it all again.
static void relent_in_long_kernels(const compilation *made, search *searches) {
  const MlirOperation device_module = device_module_of(made->lowered);
  const launch_list launches = device_module.ptr ? launches_in(device_module) : (launch_list){0};
  const op_list kernels = module_kernels(made->planned);
  for (int k = 0; k < kernels.count; k++) {
    searches[k].is_long |= launches.count && has_whole_cells(kernels.items[k]);
    if (!searches[k].is_long) continue;
    const op_list chains = chains_of(kernels.items[k]);
    const int real_bytes = target_of(kernels.items[k]).real_bytes;
    EACH (launch, launches)
      if (launch->kernel == symbol_name(kernels.items[k]) &&
          pressure_of_chain(chains.items[launch->chain], real_bytes).registers > REGISTERS_FOR_AMPLE_OCCUPANCY)
        allow_all_registers(device_module, launch);
  }
}

static bool try_compiling(MlirOperation module, const options *chosen, search *searches, compilation *made) {
  made->planned = copy_of(module);
  const op_list kernels = module_kernels(made->planned);
  for (int k = 0; chosen->gpu && k < kernels.count; k++)
    kernel_set_registers(kernels.items[k], searches[k].next_budget ? searches[k].next_budget : searches[k].best.budget);
  if (!plan_kernels(made->planned, chosen)) return false;
  const bool needs_device_code = chosen->gpu && (chosen->report || chosen->emit >= EMIT_LLVM);
  if (chosen->emit < EMIT_MLIR && !needs_device_code) return true;
  made->lowered = copy_of(made->planned);
  if (!lower_to_loops(made->lowered) || !lower_to_target(made->lowered)) return false;
  relent_in_long_kernels(made, searches);
  return !needs_device_code || compile_for_device(made->lowered, chosen, &made->device);
}

// If it is shared memory that keeps threads out, fewer registers gain nothing.
static bool is_starved(const compiled_launch *launch, const gpu_model *gpu) {
  return launch->occupancy < ample_occupancy &&
         launch->occupancy <
             occupancy_of(gpu, launch->lowered.threads, REGISTERS_FOR_AMPLE_OCCUPANCY, launch->shared_bytes);
}

// Below ample occupancy a launch waits on latency, so its speed is taken to go with its resident threads.
static void add_launch(verdict *found, const sweep_summary *sweep, const compiled_launch *launch) {
  const MlirOperation chain = sweep->chains.items[0];
  const int64_t work = DG_MAX(sweep->total.bytes_per_item, sweep->total.flops_per_item / FLOPS_TO_A_BYTE);
  const target machine = target_of(chain);
  const int estimate = pressure_of_chain(chain, machine.real_bytes).registers;
  found->spill_bytes += launch->spill_bytes;
  found->time += (double)work / fmin(launch->occupancy / ample_occupancy, 1);
  if (launch->spill_bytes) found->spilling = DG_MAX(found->spilling, estimate);
  if (is_starved(launch, machine.gpu)) found->starved = DG_MAX(found->starved, estimate);
}

static verdict judge(MlirOperation kernel, compiled_launches launches) {
  verdict found = {kernel_registers(kernel, 0)};
  const kernel_summary summary = summarise_kernel(kernel);
  EACH (sweep, summary.sweeps)
    EACH (launch, launches)
      if (is_launch_of(launch, sweep->chains.items[0])) add_launch(&found, sweep, launch);
  return found;
}

// The time is only a prediction, so it must be clearly better.
static bool is_better(const verdict *a, const verdict *b) {
  return a->spill_bytes != b->spill_bytes ? a->spill_bytes < b->spill_bytes : a->time < 0.9 * b->time;
}

// Spills are fought to the end; occupancy only for as long as cutting pays.
static int budget_to_try(const search *self, bool has_gained) {
  const verdict *best = &self->best;
  int budget = 0;
  if (best->spill_bytes)
    budget = DG_MIN(self->latest.budget, best->spilling) * 3 / 4;
  else if (has_gained)
    budget = DG_MIN(DG_MIN(best->budget, best->starved) * 3 / 4, ESTIMATE_FOR_AMPLE_OCCUPANCY);
  return budget < FEWEST_REGISTERS ? 0 : budget;
}

// Whether every kernel is at its best so far in this attempt.
static bool learn_from(const compilation *made, int retry, search *searches) {
  const op_list kernels = module_kernels(made->planned);
  bool is_best = true;
  for (int k = 0; k < kernels.count; k++) {
    search *self = &searches[k];
    if (!self->next_budget) continue;
    self->latest = judge(kernels.items[k], made->device.launches);
    const bool has_gained = retry == 0 || is_better(&self->latest, &self->best);
    if (has_gained) self->best = self->latest;
    self->next_budget = retry < MOST_RETRIES && !self->is_long ? budget_to_try(self, has_gained) : 0;
    is_best &= has_gained;
  }
  return is_best;
}

// Whether an attempt is the one that every kernel has settled on.
static bool is_final(const compilation *made, const search *searches) {
  const op_list kernels = module_kernels(made->planned);
  for (int k = 0; k < kernels.count; k++)
    if (searches[k].next_budget || kernel_registers(kernels.items[k], 0) != searches[k].best.budget) return false;
  return true;
}

bool find_best_attempt(MlirOperation module, const options *chosen, compilation *best) {
  const op_list kernels = module_kernels(module);
  search *searches = NEW(search, kernels.count);
  for (int k = 0; k < kernels.count; k++) searches[k] = start_search(kernels.items[k], chosen);
  if (!try_compiling(module, chosen, searches, best)) return false;
  if (!best->device.launches.count) return true;
  learn_from(best, 0, searches);
  for (int retry = 1; !is_final(best, searches); retry++) {
    compilation next = {0};
    const bool succeeded = try_compiling(module, chosen, searches, &next);
    const bool is_kept = succeeded && learn_from(&next, retry, searches);
    discard_attempt(is_kept ? best : &next);
    if (is_kept) *best = next;
    if (!succeeded) return false;
  }
  return true;
}
