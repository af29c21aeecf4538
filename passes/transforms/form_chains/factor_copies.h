// What --dg-form-chains must do for work that crosses between a product and its factors.
#pragma once

#include "ops.h"

// A plain field is converted in a chain over its own domain. So one that a product reads, or collapses onto, gets a
// copy in the compiler's layout.
void copy_plain_factors(MlirOperation kernel);

// Whether a step runs over a product of which `domain` is a factor.
bool runs_over_product_of(MlirOperation step, const char *domain);

// A chain's blocks are grouped for one factor. Whether `step` collapses onto another than one of `steps` does.
bool collapses_elsewhere(MlirOperation step, op_list steps);
