// Writes out each log_mean in arithmetic. Until then it is one term, which the passes know to be symmetric.
#include "analysis/log_mean.h"
#include "editing.h"
#include "passes.h"

static void open_means(MlirOperation kernel) {
  EACH_OP (op, ir_body(kernel))
    if (find_log_mean(op).ptr) transform_bodies(op, open_log_means);
}

const pass open_log_means_pass = {"dg-open-log-means", "Write logarithmic means out in arithmetic",
                                  .needs = MATHEMATICAL, .rewrite = open_means};
