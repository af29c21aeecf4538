// What the mappings of dg.continuous share. dg_pack_sharers (runtime/abi/module.h) describes the tables.
#pragma once

#include "lowering/description.h"
#include "lowering/emit.h"

dg_slot_info sharers_slot(const kernel_description *kernel, MlirOperation continuous);

// A pack's share of each value in one entry; null unless it takes a mean.
MlirValue emit_share(emitter *e, MlirOperation continuous, MlirValue sharers, MlirValue entry);

// The result so far, with one more value.
MlirValue emit_with_sharer(emitter *e, MlirOperation continuous, MlirValue so_far, MlirValue value, MlirValue share);
