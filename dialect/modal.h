// Modal bases. On [-1, 1]^dim, a mode is the product over the axes of sqrt(e + 1/2) P_e(z), with P the Legendre
// polynomials and an exponent e for each axis.
#pragma once

#include <stdbool.h>

#include "support/memory.h"

enum { MOST_MODAL_AXES = 6, HIGHEST_MODAL_ORDER = 3 };

// A tensor basis has every exponent up to the order. A serendipity one keeps the modes whose exponents of 2 or more
// sum to at most the order.
typedef struct {
  int dim, order;
  bool is_tensor;
} basis_part;

// The products of a mode of each part.
typedef struct {
  int dim, order; // in all, and the highest; `dim` is 0 where there is no basis
  int part_count;
  basis_part parts[MOST_MODAL_AXES];
} modal_basis;

// With one more part, on further axes.
modal_basis extended_basis(modal_basis basis, basis_part part);
const char *basis_spelling(modal_basis basis);

typedef struct {
  uint8_t along[MOST_MODAL_AXES];
} exponents;

typedef LIST(exponents) mode_list;

// By total degree, then by largest exponent, and then by the exponents from the last axis to the first.
mode_list modes_of(modal_basis basis);

bool has_mode(modal_basis basis, exponents mode);

// Those of a face across that axis, which have the exponent 0 along it.
mode_list modes_on_face(modal_basis basis, int axis);

// A mode's place among all those of the tensor basis, if the first axis varies fastest.
int tensor_index(modal_basis basis, exponents mode);
