// The two ways in which --dg-split cuts a map.
#pragma once

#include "ops.h"

void split_into_loops(MlirOperation map);
void split_into_launches(MlirOperation kernel, MlirOperation map, int registers);
void split_recurrence(MlirOperation kernel, MlirOperation op);
