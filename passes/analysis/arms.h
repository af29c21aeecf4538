// Which terms of a formula are needed only where some condition holds.
#pragma once

#include "formula.h"

// One side of the choices on a condition, within another such side.
typedef struct arm {
  struct arm *parent; // NULL if the choices are always needed
  const term *condition;
  bool side;
  int depth;

  bool reads_choices; // it computes with what a choice in it gives, and does not just pass that on
  double cost;        // as term_cost counts `issue`, without that of the arms that it narrows and that are skipped
  bool is_skipped;
  term_list needs, gives; // if it is skipped: the terms outside that it reads, and its own that are read outside
} arm;

// Whether it is needed only where its parent is taken. Otherwise the parent would compute with the zeros that stand for
// a skipped arm, which could raise an exception.
static inline bool is_narrowed_by_parent(const arm *a) { return a->parent && !a->parent->reads_choices; }

// Term -> the innermost arm that holds all its uses; NULL if none does. A long formula is taken to have no arms.
//
// An arm is marked to be skipped where that could save more than the branch costs. All that it needs can then be
// computed before any of it.
table find_arms(term_list roots);

// The arm itself if it is skipped, or else the nearest round it that is; or NULL.
const arm *skipped_arm_of(const arm *inner);

// The terms of `order` that are neither in a skipped arm, nor computed from one.
term_list terms_before_arms(const table *arms, term_list order);
