// What the kernels on a grid look up.
#pragma once

#include "plan/plan.h"

// The tables for a DG_SLOT_AXIS and a DG_SLOT_SHIFT. The second opens a halo, if the shift reaches another rank.
void *dg_plan_axis(dg_plan *plan, const dg_domain *set);
void *dg_plan_shift(dg_plan *plan, const dg_kernel *kernel, const dg_slot_info *slot);
