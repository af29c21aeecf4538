// Marks the steps that write an `out` parameter which the kernel never reads. An ordinary store first fetches the line
// that it overwrites; these can use non-temporal stores, which do not. Whether a field is large enough for that to pay
// is known only when the kernel runs.
#include "analysis/cost.h"
#include "analysis/parameters.h"
#include "analysis/planes.h"
#include "matrices/lines.h"
#include "passes.h"
#include "target.h"

// Each point must be stored once, and each cache line filled before the next is begun.
static bool stores_whole_lines(MlirOperation apply, dg_shape shape) {
  const target machine = target_of(apply);
  const contraction plan = plan_contraction(apply, shape);
  EACH (each, plan.passes)
    EACH (port, each->targets) {
      const bool fills_lines = each->inner == 1 || vector_bytes(&machine) >= CACHE_LINE_BYTES;
      if (port->buffer == IN_RESULT && (port->accumulates || !fills_lines || !is_unrolled(each))) return false;
    }
  return true;
}

// It stores in any order, and is emitted again for large fields.
static bool is_worth_two_copies(MlirOperation itemwise, const target *machine) {
  enum { MOST_FLOPS = 4000 };
  return vector_bytes(machine) >= CACHE_LINE_BYTES && flops_of_step(itemwise, DG_POINT) <= MOST_FLOPS;
}

static bool can_stream(MlirOperation step) {
  if (kind_of(step) != OP_APPLY) {
    const target machine = target_of(step);
    const bool fills_lines = components_of(ir_result(step, 0)) == 1 || vector_bytes(&machine) >= CACHE_LINE_BYTES;
    return kind_of(step) == OP_MAP || (kind_of(step) == OP_SPARSE && fills_lines) ||
           (kind_of(step) == OP_ITEMWISE && is_worth_two_copies(step, &machine));
  }
  DG_EACH_SHAPE (shape, find_space(step, domain_of(step))->shapes)
    if (goes_by_planes(step) || !stores_whole_lines(step, shape)) return false;
  return true;
}

static void run(MlirOperation kernel) {
  EACH (each, kernel_parameters(kernel)) {
    if (each->mode != MODE_OUT || !is_only_written(inside_chain(each->final))) continue;
    const MlirOperation writer = ir_definer(inside_chain(each->final));
    if (can_stream(writer)) step_set_streamed(writer);
  }
}

const pass stream_results_pass = {"dg-stream-results", "Write large outputs past the cache", .needs = SCHEDULED,
                                  .rewrite = run};
