// Steps that run only for the items whose flag is set.
#pragma once

#include "formula.h"

// The terms where a flag is not 0, and zeros elsewhere: an arm for all of them.
term_list guard_terms(formula *in, term_list terms, MlirValue flag);

// The flag, if this is a map of such terms that only a dg.pairs with the same guard reads; otherwise null.
MlirValue guard_of_states(MlirOperation map);

// The same, or the guard of a dg.pairs.
MlirValue guard_of_step(MlirOperation step);
