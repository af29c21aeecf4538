// What a formula costs.
#pragma once

#include "formula.h"

typedef struct {
  int64_t flops; // each operation or function once, so that a fused multiply-add is two; of a loop, one turn
  // In half cycles, on a core with two multiply-add pipes, two pipes that only add, and a slow divider.
  double issue;
} term_cost;

double issue_of(term_kind kind);
term_cost cost_of_terms(term_list roots);
