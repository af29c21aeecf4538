// A loop that reduces a vector from each of its turns. A long sum goes in short plain runs, whose results join a tally.
#pragma once

#include "lowering/reductions.h"
#include "to_openmp/step.h"

typedef struct {
  MlirValue index;
  MlirValue is_first_run; // null if there are no runs
} folding;

// From 0 up to `count`, which is at most `most_turns`. The step's reduction starts from `first`.
folding begin_folding(step *s, MlirValue count, int64_t most_turns, MlirValue first);
MlirValue end_folding(step *s, folding loop, MlirValue of_turn);
