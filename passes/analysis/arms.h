// Which terms of a formula are needed only where some condition holds.
#pragma once

#include "formula.h"

// One side of the choices on a condition, within another such side.
typedef struct arm {
  struct arm *parent; // NULL if the choices are always needed
  const term *condition;
  bool side;
  int depth;

  double cost; // as term_cost counts `issue`, without that of the arms in it that are skipped by themselves
  bool is_skipped;
  term_list needs, gives; // if it is skipped: the terms outside that it reads, and its own that are read outside
} arm;

// Term -> the innermost arm that holds all its uses; NULL if none does. A long formula is taken to have no arms.
//
// An arm is marked to be skipped where that could save more than the branch costs. All that it needs can then be
// computed before any of it.
table find_arms(term_list roots);

// The arm itself if it is skipped, or else the nearest round it that is; or NULL.
const arm *skipped_arm_of(const arm *inner);

// The terms of `order` that are neither in a skipped arm, nor computed from one.
term_list terms_before_arms(const table *arms, term_list order);
