// Divides a kernel's steps into tiers. A step that reads across faces, or reads a global reduction, must come a tier
// after the step that it reads, and so must a call, and whatever passes between a product and a factor. There are as
// few tiers as that allows, and a step that is free to go in several goes where the least data has to be carried from
// one tier to the next.
#pragma once

#include "analysis/dataflow.h"

typedef struct {
  op_list steps; // in the kernel's order
  int *tiers, *earliest;
  table index_of;
} tiering;

// For a kernel without chains.
tiering find_tiers(MlirOperation kernel);

int step_index(const tiering *tiered, MlirOperation step);

static inline int tier_of(const tiering *tiered, MlirOperation step) { return tiered->tiers[step_index(tiered, step)]; }
