// dg.solve for one item, or for one in each lane.
//
// The unknowns fall into groups that do not touch each other, and each group is a small dense system. It is eliminated
// with pairwise pivoting: of two rows, the one with the larger entry in the column removes it from the other. That
// takes only selects, so lanes never part ways, and the matrix need not be definite.
#pragma once

#include "lowering/emit.h"

// An item's reals. Strides are in bytes.
typedef struct {
  MlirValue first;
  int64_t point_stride, component_stride;
} item_values;

typedef struct {
  item_values input, entries, result, work;
} solve_buffers;

void emit_solution(emitter *e, MlirOperation solve, solve_buffers buffers);
