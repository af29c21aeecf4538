// Marks the maps that write an `out` parameter which the kernel never reads. An ordinary store first fetches the line
// that it overwrites; these can use non-temporal stores, which do not. Whether a field is large enough for that to pay
// is known only when the kernel runs.
#include "analysis/sweeps.h"
#include "passes.h"

static bool run(MlirOperation kernel, bool option) {
  (void)option;
  if (!expect_chains(kernel, stream_results_pass.name)) return false;
  const parameter_list parameters = kernel_parameters(kernel);
  EACH (each, parameters) {
    if (each->mode != MODE_OUT || !is_only_written(kernel, inside_chain(each->final))) continue;
    const MlirOperation writer = ir_definer(inside_chain(each->final));
    if (kind_of(writer) == OP_MAP) map_set_streamed(writer);
  }
  return true;
}

const pass stream_results_pass = {"dg-stream-results", "Write large outputs past the cache", .run_on_kernel = run};
