// An estimate of the registers that a GPU thread needs for a map.
#pragma once

#include "formula.h"

// The roots in the order they are emitted: like components of different results, which tend to share terms, together.
term_list roots_in_emission_order(output_list outputs);

typedef struct {
  int registers;
  term_list live; // at the peak
} pressure;

// For the terms order[first, end) alone. What they need of earlier terms, or leave for later ones, is in memory.
pressure pressure_of_terms(term_list order, int64_t first, int64_t end, int real_bytes);

// The worst of a chain's maps.
pressure pressure_of_chain(MlirOperation chain, int real_bytes);
