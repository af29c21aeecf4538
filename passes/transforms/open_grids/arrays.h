// Sparse arrays of terms, with an index along each axis of a cell: the exponents of a polynomial, or the numbers of
// Gauss points. The polynomials are p_e = sqrt(2 e + 1) P_e, whose squares have the mean 1.
#pragma once

#include "transforms/open_grids/scaled.h"

typedef struct {
  exponents at;
  scaled value;
} array_entry;

// Starts as {0}.
typedef struct {
  LIST(array_entry) entries;
  table place_of;
} term_array;

// Past this, arrays take no more numbers, so that the work soon ends and the kernel can be refused.
enum { MOST_TERMS = 2000000 }; // that are made, of which few are used
static inline bool is_too_long(const formula *in) { return in->term_count > MOST_TERMS; }

scaled entry_at(const term_array *array, exponents at);
void add_to_entry(formula *in, term_array *array, exponents at, scaled added);
term_array single_entry(formula *in, scaled value); // at zero

// Along one axis: from coefficients to the values at n Gauss points, and back to those of the polynomial through them.
term_array evaluate_along(formula *in, const term_array *coefficients, int axis, int n);
term_array fit_along(formula *in, const term_array *values, int axis, int n);

double value_at_end(int exponent, bool is_upper);
term_array trace_along(formula *in, const term_array *coefficients, int axis, bool is_upper);

// The coefficient of p_lower in the derivative of p_higher.
double derivative_entry(int higher, int lower);

// A product's coefficient at `result` has a term of these two entries, by their places.
typedef struct {
  exponents result;
  int weight, field;
  double constant;
} coupling;

typedef LIST(coupling) coupling_list;

// For the polynomial that has the product's values at n points along each axis. None if there would be over `most`.
coupling_list couplings_of(const term_array *weight, const term_array *field, int n, int64_t most);
term_array multiply_coupled(formula *in, const term_array *weight, const term_array *field, coupling_list couplings);
