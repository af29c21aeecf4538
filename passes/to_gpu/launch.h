// Emits a chain on one shape as a GPU kernel. Each block takes runs of elements in turn, and in each phase its threads
// loop over their points. Global fields are [element][component][point], and shared ones [component][element][point]:
// either way, neighbouring threads touch neighbouring addresses.
#pragma once

#include "analysis/launches.h"
#include "lowering/description.h"
#include "lowering/emit.h"

// What a loop over points does to a stretch of storage, for placing barriers.
typedef struct {
  storage_kind kind;
  int64_t start, end;
  bool writes;
  MlirType own_points; // the field's type, if each thread keeps to its own point of it; otherwise null
} access;

typedef LIST(access) access_list;

typedef struct {
  emitter *e;
  kernel_description *kernel;
  MlirOperation chain, function;
  int chain_index, elements, threads;
  dg_shape shape;
  MlirBlock entry;
  MlirOperation prologue_end; // set-up goes before this

  LIST(dg_launch_argument) arguments;
  MlirValue thread;
  MlirValue block, first_item; // i64
  MlirValue items;             // in this block
  int64_t shared_bytes, overflow_bytes, table_bytes;
  table shared_tables;
  access_list since_barrier;
} launch;

// A thread's place in a loop over points.
typedef struct {
  MlirValue element, point;
} spot;

// A kernel parameter, added if it is new.
MlirValue launch_argument(launch *l, dg_launch_argument_kind kind, int index);
MlirValue launch_slot(launch *l, dg_slot_info slot);

// The entry of this block's element in a table that has `bytes` for each element of the shape.
MlirValue emit_element_entry(launch *l, dg_slot_info slot, MlirValue element, int64_t bytes);

// A field's values for the block. Strides are in bytes.
typedef struct {
  MlirValue first;
  int64_t element_stride, component_stride;
  bool is_constant; // throughout the launch
} block_field;

block_field emit_block_field(launch *l, MlirValue value);
block_field emit_scratch_field(launch *l, int64_t start, int points, int components); // `start` counts reals per item
MlirValue emit_point_address(launch *l, block_field field, spot at);
MlirValue emit_component(launch *l, block_field field, MlirValue address, int component);

// In shared memory if there is room.
MlirValue emit_constant_table(launch *l, const double *values, int64_t count);

// Emits a barrier if these accesses could race with earlier ones.
void order_accesses(launch *l, access_list accesses);
void emit_barrier(launch *l);
access access_to(MlirValue value, bool writes, bool is_own_point);

// A loop of the block's threads over `points` per element. End it with end_region.
spot begin_points(launch *l, int points, value_list carried);
MlirValue emit_divide(launch *l, MlirValue a, int divisor);
MlirValue emit_modulo(launch *l, MlirValue a, int divisor);

void emit_phase(launch *l, op_list steps);
void emit_reduction(launch *l, MlirOperation reduce);
void emit_conversion_phase(launch *l, MlirOperation conversion);

// For a dg.apply: the passes that come before its last, each a loop of its own. Then, for a dg.apply or dg.rows inside
// a loop over its points, the components at one.
void emit_early_passes(launch *l, MlirOperation apply);
access_list accesses_of_last_passes(launch *l, MlirOperation matrix_sum);
value_list emit_matrix_sum_at(launch *l, MlirOperation matrix_sum, spot at);

// The components of a dg.geometry, or of a dg.neighbor, at a point.
value_list emit_geometry_at(launch *l, MlirOperation geometry, spot at);
value_list emit_neighbor_at(launch *l, MlirOperation neighbor, spot at);
MlirValue emit_is_on_boundary(launch *l, MlirOperation map, spot at);
