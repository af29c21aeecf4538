// The even-odd decomposition of dense matrices, such as those of simplices (splitting.h). A pass becomes one that folds
// the input, one for each core, and one that unfolds the output. A tet's matrices have four cores, and each of those
// has a mirror again.
#pragma once

#include "matrices/contraction.h"

// The same plan, with its dense passes decomposed where that saves time on a CPU.
contraction with_dense_passes_halved(contraction plan);
