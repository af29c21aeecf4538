// A formula as a network of polynomials, for finding common factors. Each node is a sum of products of other nodes, or
// an operation that is no polynomial.
#pragma once

#include "formula.h"

enum { MOST_FACTORS = 6 };

typedef struct {
  double coefficient;
  int count;
  int factors[MOST_FACTORS]; // nodes, in ascending order
} monomial;

typedef LIST(monomial) polynomial;

typedef struct {
  const term *opaque; // NULL for a polynomial
  int operands[3];    // the nodes for an opaque term's operands
  polynomial sum;
  MlirLocation location;
} network_node;

typedef struct {
  LIST(network_node) nodes;
  int_list roots;
} network;

// How much is multiplied out. The more, the more can be regrouped, and the more sharing must be found again.
typedef enum { OPEN_UNSHARED, OPEN_SHARED_PRODUCTS, OPEN_SHORT_SUMS, OPENING_COUNT } opening;

network network_from_terms(term_list roots, opening how_much);

// A sum takes last what is ready last. With `sorts_factors`, so does a product.
term_list network_to_terms(formula *in, const network *net, bool sorts_factors);

// Pulls out, greedily, the two-term sum or two-factor product that saves most, until none saves anything. This is the
// "fast extract" of logic synthesis, with the cost of fused multiply-adds.
void extract_common_factors(network *net);

// False if there would be too many factors.
bool add_factor(monomial *into, int node);
