// Divides a kernel's steps into stages. A step that reads across faces, or reads a global reduction, must come a stage
// after the step that it reads, and so must a call, and whatever passes between a product and a factor. There are as
// few stages as that allows, and a step that is free to go in several goes where the least data has to be carried from
// one stage to the next.
#pragma once

#include "analysis/dataflow.h"

typedef struct {
  op_list steps; // in the kernel's order
  int *stages, *earliest;
  table index_of;
} staging;

// For a kernel without chains.
staging find_stages(MlirOperation kernel);

int step_index(const staging *staged, MlirOperation step);

static inline int stage_of(const staging *staged, MlirOperation step) {
  return staged->stages[step_index(staged, step)];
}
