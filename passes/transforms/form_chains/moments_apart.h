#pragma once

#include "analysis/tiers.h"

// A chain that waits for neighbours cannot be in a sweep with a collapse. So on a CPU, where some step waits on a grid,
// the work that serves only collapses there comes first in its tier, as a chain of its own, if it can.
// This says which steps do.
const bool *find_steps_set_apart(MlirOperation kernel, const tiering *tiered);
