// Folded values can take the place of the inputs that they are made of, if nothing else needs those. That halves the
// cache that a wide matrix takes.
#pragma once

#include "matrices/contraction.h"

// `is_spent` says for each input whether the op may overwrite it.
void fold_in_place(contraction *plan, const bool *is_spent);
