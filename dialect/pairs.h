// A dg.pairs (DgPairOps.td) as a formula.
#pragma once

#include "formula.h"

typedef enum { ALL_PAIRS, ADJACENT_PAIRS } pair_kind;

// What a variable of the body stands for: a component of the direction, of either point's state, or of what is given.
typedef enum { OF_DIRECTION, OF_FIRST, OF_SECOND, OF_ITEM, PAIR_ROLE_COUNT } pair_role;

static inline const term *pair_variable(formula *in, pair_role role, int component) {
  return term_variable(in, component * PAIR_ROLE_COUNT + (int)role);
}

static inline pair_role role_of_variable(const term *t) { return t->component % PAIR_ROLE_COUNT; }
static inline int component_of_variable(const term *t) { return t->component / PAIR_ROLE_COUNT; }

typedef struct {
  pair_kind kind;
  MlirValue states, metric;
  MlirValue given, guard; // either may be null
  term_list fluxes;       // the components that the first point receives, and then those that the second does
} pairs;

static inline term_list flux_to(const pairs *of, pair_role point) {
  const int64_t count = of->fluxes.count / 2;
  return (term_list){of->fluxes.items + (point == OF_SECOND) * count, count};
}

MlirValue build_pairs(const builder *at, const pairs *wanted);
pairs read_pairs(formula *into, MlirOperation op);

// The terms with the two points changing places, or with the direction reversed, or both.
term_list mirror_terms(formula *in, term_list terms, bool swaps_points, bool reverses_direction);

// Of the lines along any one axis.
int points_on_line(MlirOperation op);
int lines_along_axis(MlirOperation op);
int pairs_on_line(MlirOperation op);
