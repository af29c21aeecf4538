// Halos on a GPU (plan/halo.h). The elements on a cut come first in each shape, so a chain that writes a halo is
// launched on them, and then on the rest while the messages travel.
#pragma once

#include "plan/plan.h"

// Loads the kernel that packs halos, if the plan has any.
void dg_prepare_device_halos(dg_plan *plan);

// Stands in for a launch whose chain writes a halo.
void dg_launch_around_halos(dg_plan *plan, const dg_kernel *kernel, int64_t launch);

// How far a slot's pointer moves when a launch starts at item `first`, which starts a block. -1 if that is not known.
int64_t dg_slot_shift(const dg_plan *plan, const dg_kernel *kernel, const dg_launch_info *launch, int slot,
                      int64_t first);
