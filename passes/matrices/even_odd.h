// The even-odd decomposition of dense matrices, such as those of simplices. A matrix with a mirror symmetry takes the
// sums of mirrored inputs to the sums of mirrored outputs, and differences to differences. So its pass becomes one that
// folds the input, two of a quarter the size, and one that unfolds the output. The halves may be split again.
#pragma once

#include "matrices/contraction.h"

// The same plan, with its dense passes decomposed where that saves time on a CPU.
contraction with_dense_passes_halved(contraction plan);
