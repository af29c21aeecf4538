// Turns the loops of one item (DgLoopOps.td) into a target's code. Arithmetic, tables and sequential loops are the same
// for every target, but for their types. The target says how a dg.forall is run, and where the reals are.
#pragma once

#include "loops.h"
#include "lowering/emit.h"

typedef struct mapper {
  emitter *e;
  // For a dg.forall, load, store, pace or whether, or a staged table. Gives the result, if there is one. For a
  // dg.pick from the uniform parameters, it gives their address.
  MlirValue (*map_own)(struct mapper *self, MlirOperation op);
  enum { UNKNOWN, YES, NO } answers[QUESTION_COUNT]; // a branch on one that is known leaves no trace
  table values, remembered;
} mapper;

MlirValue mapped(const mapper *self, MlirValue value); // null for null
void set_mapped(mapper *self, MlirValue value, MlirValue emitted);

// Emits the body of an op, given its block's arguments. Returns what it yields.
value_list map_body(mapper *self, MlirOperation op, value_list arguments);

// Where to keep a value that is worth emitting only once, such as an address. It is null unless one that was kept
// under this key can be used here.
typedef struct {
  const void *parts[4];
} memory_key;

MlirValue *recall(mapper *self, memory_key key);

// base + shift + point * point_stride + component * component_stride, for the variables of a reference. Its offsets are
// left for the load or store. `shift` may be null.
MlirValue emit_variable_part(mapper *self, MlirValue base, MlirValue shift, real_ref ref, int64_t point_stride,
                             int64_t component_stride);
