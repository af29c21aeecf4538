// The formulas behind the element operators. With S the cofactors, J the Jacobian and |m| the ratio of areas, and with
// the matrices of element/operators.h:
//
//   weak_div(F)  = (sum_a W_a (S F)_a) / J         lift(f)      = L (|m| f) / J
//   div(F, f)    = lift(f) - weak_div(F)           div(F)       = (sum_a D_a (S F)_a) / J
//   grad(u, c)_b = sum_a S_ab (L N_a c - W_a u) / J      grad(u)_b = sum_a S_ab D_a u / J
//
// In this weak form the trace of the flux, which the strong form subtracts from f, is folded into W.
#pragma once

#include "ops.h"

// Replaces an element operator by maps and matrices, and returns what stands for its result. With `as_rows`, a gradient
// applies its matrices point by point, in the map that finishes it.
MlirValue expand_operator(MlirOperation op, bool as_rows);
