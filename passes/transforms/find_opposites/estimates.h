// A formula evaluated at one point in double precision, with a bound on each term's rounding, and with what each term
// has shown of itself so far.
#pragma once

#include "formula.h"

typedef struct {
  double value, error;
  double slack;     // the error, if the choices that rounding could tip may go either way
  double gains[3];  // how much of a change in each operand comes through
  double influence; // the change in a result, in tolerances, for a unit change here; infinite under a comparison
  double margin;    // of a comparison or a copysign: its sign decides
  bool is_tie;      // the margin is within rounding of zero, and has been taken as zero
  bool was_visible; // ever, in a result
  unsigned shown;   // a bit for each arm or addend that has ever been seen to reach a result
} estimate;

typedef struct {
  term_list order;
  estimate *of; // [id]
} estimates;

estimates start_estimates(term_list roots);

// The inputs are term_variables. Each is uncertain by a rounding of its size.
void estimate_at(estimates *self, const double *variables, const double *sizes);

// Given the roots' influence, works out all the others'.
void trace_influence(estimates *self);

// Adds to what is `shown`. At a tie an arm is often zero, so there it is enough that it is chosen.
void note_shown(estimates *self, bool is_at_tie);

bool has_margin(const term *t);
bool has_shown_all(const estimates *self, const term *t);
