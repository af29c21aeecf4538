// The tables behind dg.continuous, and the halo that brings it the points of other ranks.
#pragma once

#include "plan/plan.h"

// Fills pointers[shape] for a DG_SLOT_SHARERS.
void dg_bind_sharers(dg_plan *plan, const dg_kernel *kernel, const dg_slot_info *slot, void **pointers);
