// What the turns of a dg.recurrence need of each other, and of what its results begin as.
#pragma once

#include "analysis/dataflow.h"
#include "recurrence.h"

// Whether a tap on these levels of a result, or of its start, would find what an earlier turn has put there.
bool sees_put(const recurrence *loop, const level_tap *reader, int result);

// Whether a result of a dg.recurrence may be computed in the very place of `old`.
bool can_overwrite(MlirValue result, MlirValue old);

// A tap has the value that a put, or else another tap, had `distance` turns ago. 0 if there is none that near.
typedef struct {
  int distance;
  const level_put *written;
  const level_tap *read;
} tap_source;

tap_source carrier_of(const recurrence *loop, const level_tap *reader);

// Whether a tap loads from the result itself. The others on it read its start, or registers.
bool reads_back(const recurrence *loop, const level_tap *reader);

// Whether a value is a result of a loop that nothing loads, then or later.
bool is_only_carried(MlirValue result);

// [level]: those that must be copied from a result's start, unless the two are in the same place. They are in a few
// runs. Levels that the loop overwrites unread, or that nothing reads afterwards, are left out.
const bool *levels_to_inherit(MlirValue result);

// A CPU takes all the columns of an element through each turn together, since they lie side by side and do not wait for
// each other. Nothing then stays in registers from turn to turn.
bool goes_level_by_level(MlirOperation op);
