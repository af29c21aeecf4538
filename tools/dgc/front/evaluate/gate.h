// Which points reach a loop that stays one. The others must not enter it: there it might never end.
//
// But an operator in an arm sees whole fields, and whether one will read a loop's results is known only when the arm
// ends. So a condition reaches the loop through a field of its own, a flag, which can still be set everywhere by then.
#pragma once

#include "evaluate/evaluator.h"

typedef struct {
  MlirValue field;
  op_reach harmless; // how far an op may read, and still meet only points where the condition is the same
} flag;

// An arm of an `if`, or a call, which the points that have returned have left.
typedef struct gate {
  struct gate *outer;
  emitter *out;     // NULL where there are no operators
  tensor condition; // of an arm
  bool side;
  const frame *call;
  const struct trial *trial; // these two are the evaluator's when it was opened
  const struct rehearsal *rehearsal;
  LIST(flag) flags;
  bool holds_loop_on_levels; // in its trial
} gate;

// These put the evaluator behind the gate.
void open_arm_gate(gate *self, evaluator *e, tensor condition, bool side);
void open_call_gate(gate *self, evaluator *e); // for its frame

void close_gate(const gate *self);

// Where a loop on values at this place is entered.
const term *entry_condition(const evaluator *e, place at);

// For level(f, k). A trial emits that only after its gates have closed, so it must not read such a loop behind one.
void refuse_level_behind_gate(const evaluator *e, MlirLocation at);
