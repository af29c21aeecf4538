// The ways in which --dg-split cuts a step.
#pragma once

#include "ops.h"
#include "target.h"

void split_into_launches(MlirOperation kernel, MlirOperation map, const target *machine);
void split_recurrence(MlirOperation kernel, MlirOperation op, const target *machine);
