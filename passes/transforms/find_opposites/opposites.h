// Whether a flux is opposite on the two sides of every interior face, whatever the fields hold.
#pragma once

#include "analysis/residues.h"

// A flux as each side computes it, in the term_variables that it depends on. The first of those are the normal.
typedef struct {
  term_list here, there;
  int_list partners; // [variable]: the one that the other side has in its place. For the normal, it has minus that.
  int variable_count, dim;
  bool reads_position;
} two_sides;

// Positions differ across a periodic side, so the sides have their own unless `shares_position`.
two_sides read_two_sides(MlirValue flux, bool shares_position);

// Whether the sides cancel by algebra alone, with every function and comparison left unexplained.
bool cancel_identically(const two_sides *flux);

// The terms that the other side's values would at most change the sign of, by the same algebra.
table find_symmetric_terms(const two_sides *flux);

typedef enum {
  OPPOSITE,
  NOT_OPPOSITE,
  NOT_OPPOSITE_AT_TIE, // of the comparison `culprit`
  UNSURE               // since the samples did not show all that `culprit` can do
} opposition;

typedef struct {
  opposition answer;
  const term *culprit;
} verdict;

verdict sample_two_sides(const two_sides *flux);
