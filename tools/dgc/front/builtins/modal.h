// Modal spaces, their quadratures and products of sets, as the built-ins on whole fields meet them.
#pragma once

#include "builtins/builtins.h"

extern const builtin modal_builtins[];

// Whether either argument of `interp`, `project` or `integral` has a basis. Then these stand in for those.
bool involves_basis(const call *c);
object modal_transfer(const call *c);
object modal_integral(const call *c);

object modal_quadrature(const call *c);
object modal_coords(const call *c);

// A reduction from a product onto one of its factors.
tensor collapse(const call *c, tensor value, place onto);

// `a * b`, where each is a set or such a product.
object multiply_sets(operand a, operand b);
