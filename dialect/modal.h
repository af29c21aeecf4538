// Modal bases. On [-1, 1]^dim, a mode is the product over the axes of sqrt(e + 1/2) P_e(z), with P the Legendre
// polynomials and an exponent e for each axis.
#pragma once

#include <stdbool.h>

#include "support/memory.h"

enum { MOST_MODAL_AXES = 6, HIGHEST_MODAL_ORDER = 3 };

// A tensor basis has every exponent up to the order. A serendipity one keeps the modes whose exponents of 2 or more
// sum to at most the order.
typedef struct {
  int dim, order; // `dim` is 0 where there is no basis
  bool is_tensor;
} modal_basis;

typedef struct {
  uint8_t along[MOST_MODAL_AXES];
} exponents;

typedef LIST(exponents) mode_list;

// By total degree, then by largest exponent, and then by the exponents from the last axis to the first.
mode_list modes_of(modal_basis basis);

// A mode's place among all those of the tensor basis, if the first axis varies fastest.
int tensor_index(modal_basis basis, exponents mode);
