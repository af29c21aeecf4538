// A dg.pick, for a target.
#pragma once

#include "lowering/emit.h"
#include "picks.h"

// An index, and if it is known to be one, as a whole number (or an infinity or NaN) plus a constant `shift`.
typedef struct {
  MlirValue value, whole;
  int shift;
} table_index;

table_index index_of_pick(MlirOperation pick); // in the loops of one item

// `parameters` is the address of the uniform ones, if it reads those.
MlirValue emit_pick(emitter *e, const term *pick, table_index index, MlirValue parameters);
