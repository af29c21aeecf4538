// What the mappings of dg.fold share. A global one leaves a result per block, which libdg combines in a fixed order.
#pragma once

#include "lowering/description.h"
#include "lowering/mapping.h"

dg_slot_info partials_slot(MlirOperation fold, int chain);
dg_slot_info defect_slot(const description *module, MlirOperation fold);
dg_reduction reduction_in_runtime(MlirOperation fold);
MlirValue emit_neutral(emitter *e, MlirOperation fold);
MlirValue emit_combine(emitter *e, MlirOperation fold, MlirValue a, MlirValue b);

// A plain sum loses digits in proportion to its length, so none is longer than this.
enum { LONGEST_PLAIN_SUM = 16 };

// A reduction under way. That of a long sum has a carry, which keeps what rounding has left out of its total.
typedef struct {
  MlirValue total, carry;
} tally;

// Has the neutral value.
tally emit_tally(emitter *e, MlirOperation fold, int64_t most_terms);

// For a loop to carry; and the end of such a loop, which gives the total.
value_list values_of_tally(tally given);
MlirValue end_tallying(emitter *e, MlirOperation fold, MlirValue of_turn);

// For a tally that waits in memory, at the addresses in `kept`. The first of these starts it afresh if `is_first`.
tally emit_kept_tally_with(emitter *e, MlirOperation fold, tally kept, MlirValue is_first, MlirValue next);
void emit_keep_tally(emitter *e, tally kept, tally given);

// Loops ---------------------------------------------------------------------------------------------------------------

// A loop that combines a value from each of its turns, of which there are at most `most_turns`. A long sum goes in
// short plain runs, whose results join a tally.
typedef struct {
  MlirOperation fold;
  MlirValue index;
  bool has_runs;
} folding;

folding begin_folding(emitter *e, MlirOperation fold, MlirValue first, MlirValue end, int stride, int64_t most_turns);
MlirValue end_folding(emitter *e, folding loop, MlirValue of_turn);

// Which of an item's points to take: every `stride`-th from `first`, or none if `is_wanted` is there and false.
typedef struct {
  MlirValue first, is_wanted;
  int stride, points;
  MlirValue defect; // the item's dg_pack_geometry, if the fold has one
} point_share;

MlirValue fold_points(mapper *m, MlirOperation fold, point_share share, MlirValue component);
