// The figures of a GPU's launches, for the report and for choosing among attempts.
#pragma once

#include "analysis/dataflow.h"
#include "to_gpu/to_gpu.h"

// What ptxas has made of a launch.
typedef struct {
  lowered_launch lowered;
  int registers;
  int64_t shared_bytes, spill_bytes; // static and dynamic together; stores and loads together
  double occupancy;
} compiled_launch;

typedef LIST(compiled_launch) compiled_launches;

static inline bool is_launch_of(const compiled_launch *launch, MlirOperation chain) {
  const op_list chains = chains_of(parent_of(chain));
  return launch->lowered.kernel == symbol_name(parent_of(chain)) &&
         mlirOperationEqual(chains.items[launch->lowered.chain], chain);
}
