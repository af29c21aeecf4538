// Questions about the formula in a step.
#pragma once

#include "formula.h"

// All that a map, a dg.pairs or a turn of a loop over levels computes. Any other op has nothing.
term_list roots_of_step(MlirOperation step);

// Those of `order` that a map on `where` could not compute, since they read a field with other points or with levels.
table find_varying(term_list order, site where);
