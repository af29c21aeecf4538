// One component of a field, over a cell or over one of its faces. The values at a rule's points are the same thing as
// the polynomial through them, so a patch may be held either way. Sums and products of polynomials stay polynomials,
// with the very answers that the points would give. Anything else is done at the points.
#pragma once

#include "transforms/open_grids/arrays.h"

typedef struct {
  const space_info *space; // modal, or a quadrature
  int normal;              // the axis across a face, or -1
} patch_form;

typedef struct {
  const term_array *coefficients, *values; // either may be NULL until it is needed
  bool is_polynomial;                      // it was made as coefficients, and not from values
} patch;

patch *polynomial_patch(term_array coefficients);
patch *patch_of_values(term_array values);
patch *constant_patch(formula *in, scaled value);

const term_array *coefficients_of(formula *in, patch *self, patch_form form);
const term_array *values_of(formula *in, patch *self, patch_form form);

// The indices of its modes or points, in the order in which a field has them.
mode_list indices_of_form(patch_form form);

// A polynomial on a form: without the modes that a basis lacks, or as a rule's points see it.
patch *patch_on(formula *in, const term_array *coefficients, patch_form form);

patch *patch_operation(formula *in, const term *like, patch *const *operands, patch_form form);
