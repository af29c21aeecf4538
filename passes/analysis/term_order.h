// The order in which a map's body is emitted, which decides how many values it holds at once.
#pragma once

#include "formula.h"

typedef struct {
  int result, component;
} output_place;

typedef LIST(output_place) place_list;

// Like components of different results tend to share terms, so they go together.
place_list interleaved_outputs(output_list outputs);

// Each output's term -> the place_list that it fills.
table places_of_terms(output_list outputs);

// For a body that would spill from so many registers. An output comes before those that use it, which are to read it
// back from where it is stored.
place_list outputs_in_frugal_order(output_list outputs, int registers);

// Each term after its operands, in an order that holds few values at a time.
term_list terms_in_emission_order(output_list outputs);
