// A plan on several ranks at once. Creating it succeeds on all of them or on none.
#pragma once

#include "plan/plan.h"

// Gives the plan its own ranks for each distributed mesh, so that plans stay independent; its sets get those of the
// first. Call it before anything that can fail on one rank alone. `plan` is NULL if it could not be allocated.
dg_status dg_join_ranks(dg_plan *plan, const dg_module_info *module, const dg_argument *domains);

// The first failure on any rank of the module's meshes.
dg_status dg_agree_on_plan(const dg_module_info *module, const dg_argument *domains, dg_status own);

void dg_leave_ranks(dg_plan *plan);
