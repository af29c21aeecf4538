// Steps that work on each level of a stacked space by itself (stacks.h). Those that follow each other in a chain are a
// run, which goes through the levels once and does all its steps at each.
#pragma once

#include "analysis/dataflow.h"
#include "stacks.h"

// How many levels a step goes through so; 0 for any other step.
int levels_of_step(MlirOperation step);

// Of two steps that follow each other.
static inline bool continues_run(MlirOperation before, MlirOperation step) {
  return levels_of_step(step) && levels_of_step(step) == levels_of_step(before);
}

// A value that only its own run reads needs room for one level.
bool is_one_level(MlirValue value);
// How many levels of a value have room at once.
int levels_stored(MlirValue value);
