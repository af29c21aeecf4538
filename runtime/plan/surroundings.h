// What a plan must know of the elements round each one, and so must ask other ranks: the normals of a surface, and who
// shares each point.
#pragma once

#include "plan/plan.h"

// Gives the spaces those that some kernel needs. All ranks call it, and get the same status.
dg_status dg_survey_surroundings(dg_plan *plan, const dg_argument *domains);
