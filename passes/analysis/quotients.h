// Which divisions of a formula should share a reciprocal (lowering/quotients.c), because they would queue for the
// divider. The bits are the same either way.
#pragma once

#include "formula.h"
#include "target.h"

// Divisions by one divisor that do not depend on each other.
typedef struct {
  term_list divisions;
  const term *reciprocal;
} quotient_batch;

// From each such division to its batch. The terms of `order` are in `terms`.
table batch_quotients(const target *machine, formula *terms, term_list order);
