// What the lowerings of dg.reduce share. A global one leaves a result per block, which libdg combines in a fixed order.
#pragma once

#include "lowering/description.h"
#include "lowering/emit.h"

dg_slot_info partials_slot(MlirOperation reduce, int chain);
dg_slot_info defect_slot(const description *module, MlirOperation reduce);
dg_reduction reduction_in_runtime(MlirOperation reduce);
MlirValue emit_neutral(emitter *e, MlirOperation reduce);
MlirValue emit_combine(emitter *e, MlirOperation reduce, MlirValue a, MlirValue b);

// A plain sum loses digits in proportion to its length, so none is longer than this.
enum { LONGEST_PLAIN_SUM = 16 };

// A reduction under way. That of a long sum has a carry, which keeps what rounding has left out of its total.
typedef struct {
  MlirValue total, carry;
} tally;

// Has the neutral value.
tally emit_tally(emitter *e, MlirOperation reduce, int64_t most_terms);
tally emit_tally_with(emitter *e, MlirOperation reduce, tally so_far, MlirValue next);

// To and from what a loop or a branch carries.
value_list values_of_tally(tally given);
tally tally_of_values(value_list values);

// For a tally that waits in memory, at the addresses in `kept`. The first of these starts it afresh if `is_first`.
tally emit_kept_tally_with(emitter *e, MlirOperation reduce, tally kept, MlirValue is_first, MlirValue next);
void emit_keep_tally(emitter *e, tally kept, tally given);
