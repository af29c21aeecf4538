// dg.recurrence on one column, which on a CPU is one in each lane. The targets differ only in where its levels are.
#pragma once

#include "lowering/emit.h"

// Strides are in bytes.
typedef struct {
  MlirValue first;
  int64_t level_stride, component_stride;
  bool is_constant;
} column;

typedef struct column_finder {
  column (*find)(struct column_finder *self, MlirValue field);
  MlirValue (*load_uniform)(struct column_finder *self, MlirValue field, int component);
  MlirValue (*find_uniforms)(struct column_finder *self); // the call's whole table of doubles
  void (*begin_turn)(struct column_finder *self);
} column_finder;

void emit_column_loop(emitter *e, MlirOperation recurrence, column_finder *finder);
