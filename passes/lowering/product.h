// What the targets share in lowering work on a product of sets (runtime/plan/layout/product.h).
#pragma once

#include "lowering/description.h"
#include "lowering/emit.h"
#include "products.h"

// The table that tells each block of a chain where it is in the domain of `field`.
dg_slot_info factor_slot(const kernel_description *kernel, int chain, MlirValue field);

// Whether the items of a block are different items of the field's domain. Otherwise they are all at one.
bool varies_within_block(MlirOperation chain, MlirValue field);

// After a collapse's sweep, which has nothing to run if another factor is empty.
void emit_end_of_collapse(emitter *host, kernel_description *kernel, MlirOperation collapse, MlirValue plan);
