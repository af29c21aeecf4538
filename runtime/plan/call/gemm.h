// A constant matrix times every item, by host/gemm.c or cuda/gemm.c. The first call that needs a library loads it.
// To a column-major library, an item is a column of x or y, and the row-major `a` is its own transpose.
#pragma once

#include "plan/plan.h"

dg_status dg_find_gemm_function(const char *name, const char *const libraries[3], void **function);
