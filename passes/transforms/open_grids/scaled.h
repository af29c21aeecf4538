// A term times a constant that has not been applied yet. The bases bring a constant to nearly every operation; carried
// along like this, most of them cost nothing, and a sum of n takes n - 1 multiply-adds.
#pragma once

#include "formula.h"

typedef struct {
  double scale;
  const term *of; // NULL for an absent term
} scaled;

static inline scaled times(double factor, scaled x) {
  return factor == 0 ? (scaled){0} : (scaled){factor * x.scale, x.of};
}

// Only a power of two becomes a scale. The user's other constants are multiplied where they were written.
scaled as_scaled(formula *in, const term *t);
const term *applied(formula *in, scaled x);

scaled scaled_sum(formula *in, scaled a, scaled b);
scaled scaled_product(formula *in, scaled a, scaled b);
scaled scaled_choice(formula *in, const term *condition, scaled if_true, scaled if_false);
scaled scaled_operation(formula *in, const term *like, const scaled *operands);
