// The matrices between modal spaces and their quadratures. Each is the product, over the axes, of a small matrix.
#pragma once

#include "products.h"
#include "sparse.h"

// A space as part of a whole cell. Along the other axes its fields are constant, or are integrated over.
typedef struct {
  const space_info *space; // modal, a quadrature, or with one point for each item
  int first_axis;
} cell_part;

typedef struct {
  cell_part from, onto;
  int dim;
  dg_matrix along[MOST_MODAL_AXES]; // between exponents, or points
} axis_product;

// Evaluates, projects or integrates, as the two spaces require. `whole` is the one with more axes.
axis_product transfer_between(const space_info *from, const space_info *onto, const space_info *whole);

// By way of the points of `rule`, where the field is multiplied by a monomial in the coordinates.
axis_product moment_between(const space_info *from, const space_info *onto, const space_info *rule, exponents monomial);

sparse_matrix multiplied_out(const axis_product *matrix);

// Multiplying `field` by `weight` is a matrix. `pattern` has its non-zeros, and `entries` gives their distinct values
// from the modes of the weight.
typedef struct {
  sparse_matrix entries, pattern;
} product_tensor;

product_tensor tensor_of_product(const space_info *field, const space_info *weight);
