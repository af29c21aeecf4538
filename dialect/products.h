// How spaces on products of sets and modal spaces relate, and accessors for their ops (DgProductOps.td).
#pragma once

#include "ops.h"

// A factor of a product is one of its sets, or a product of some that follow each other.
typedef enum { NO_FACTOR, LEADING_FACTOR, MIDDLE_FACTOR, TRAILING_FACTOR } factor_place;

// Of the domains of two spaces.
factor_place place_of_factor(const space_info *factor, const space_info *product);
static inline bool is_factor(const space_info *factor, const space_info *product) {
  return place_of_factor(factor, product) != NO_FACTOR;
}

// The axis of `whole` at which those of `part` start, or -1 if they are not among its axes. On one domain the two have
// equal dimensions. A leading factor has the first axes, and a trailing one the last.
int first_axis_in(const space_info *part, const space_info *whole);

// A space of so many points on a domain, for a pass's own values. It is declared if it is new.
site own_points(MlirOperation inside, const char *domain, int count);

// The field in each item of `domain`: itself if it is there already, and otherwise through a dg.spread.
MlirValue spread_over(const builder *at, MlirValue field, const char *domain);
static inline bool is_spread(MlirValue field) { return kind_of(ir_definer(field)) == OP_SPREAD; }

// Whether it is a dg.reduce from a product onto one of its factors.
bool is_collapse(MlirOperation op);

bool is_over_product(MlirOperation chain);

// [point][axis], for a dg.coords.
dg_matrix reference_coords(MlirOperation coords);
