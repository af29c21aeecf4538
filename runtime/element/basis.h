// The approximation space of each shape: total degree `order` on simplices, that degree per factor on products, and on
// the pyramid the rational space whose traces are those of its neighbours (Bergot, Cohen and Duruflé, 2010).
// Points are the rows of a matrix with one column per dimension.
#pragma once

#include "element/matrix.h"
#include "element/shape.h"

enum { DG_VALUE = -1 }; // in place of an axis: no derivative

int dg_basis_size(dg_shape shape, int order);

// [mode]: the lowest order whose space holds it.
const int *dg_mode_degrees(dg_arena *arena, dg_shape shape, int order);

// [point][mode] of an orthogonal basis, or of its derivative along `axis`.
dg_matrix dg_modes(dg_arena *arena, dg_shape shape, int order, dg_matrix points, int axis);

// [point][node] of the Lagrange basis of `nodes`, or of its derivative along `axis`. Has no entries if the nodes do not
// determine a function of the space.
dg_matrix dg_lagrange(dg_arena *arena, dg_shape shape, int order, dg_matrix nodes, dg_matrix points, int axis);

// [mode][point]: from the values of f at the points of a rule under which the modes are orthogonal, to the coefficient
// of each mode phi, which is sum(w phi f) / sum(w phi^2).
dg_matrix dg_to_modes(dg_arena *arena, dg_shape shape, int order, dg_matrix points, dg_matrix weights);
