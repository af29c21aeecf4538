// The formula in a step, whatever its kind.
#pragma once

#include "formula.h"

// All that a map, a dg.pairs or a turn of a loop over levels computes. Any other op has nothing.
term_list roots_of_step(MlirOperation step);
