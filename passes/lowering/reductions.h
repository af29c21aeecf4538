// What the lowerings of dg.reduce share. A global one leaves a result per block, which libdg combines in a fixed order.
#pragma once

#include "lowering/description.h"
#include "lowering/emit.h"

dg_slot_info partials_slot(MlirOperation reduce, int chain);
dg_reduction reduction_in_runtime(MlirOperation reduce);
MlirValue emit_neutral(emitter *e, MlirOperation reduce);
MlirValue emit_combine(emitter *e, MlirOperation reduce, MlirValue a, MlirValue b);
