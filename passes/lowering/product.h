// What the targets share in lowering work on a product of sets (runtime/plan/layout/product.h).
#pragma once

#include "grids.h"
#include "lowering/description.h"
#include "lowering/emit.h"

// The table that tells each block of a chain where it is in the domain of a space.
dg_slot_info factor_slot(const kernel_description *kernel, int chain, const space_info *space);

// For a dg.axis and a dg.shift.
dg_slot_info axis_slot(const kernel_description *kernel, MlirOperation axis);
dg_slot_info shift_slot(const kernel_description *kernel, int chain, MlirOperation shift);
bool is_along_rows(MlirOperation axis_or_shift);

// Whether the items of a block are different items of the field's domain. Otherwise they are all at one.
bool varies_within_block(MlirOperation chain, MlirValue field);

// After a collapse's sweep, which has nothing to run if another factor is empty.
void emit_end_of_collapse(emitter *host, kernel_description *kernel, MlirOperation collapse, MlirValue plan);
