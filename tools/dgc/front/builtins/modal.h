// Modal spaces and their quadratures, as the built-ins on whole fields meet them.
#pragma once

#include "builtins/builtins.h"

extern const builtin modal_builtins[];

// Whether either argument of `interp`, `project` or `integral` has a basis. Then these stand in for those.
bool involves_basis(const call *c);
object modal_transfer(const call *c);
object modal_integral(const call *c);

object multiply_bases(workspace *work, operand a, operand b);
bool holds_modes_of(const space_info *whole, const space_info *part);

object modal_quadrature(const call *c);
object modal_coords(const call *c);
