// Emits a chain on one shape as a GPU kernel. A block takes a run of elements, and in each phase its threads loop over
// their points. Global fields are [element][component][point], and shared ones [component][element][point]:
// either way, neighbouring threads touch neighbouring addresses. On levels it is columns that are
// neighbours, in memory and among the threads.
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

typedef struct staged_copy staged_copy;

typedef struct {
  emitter *e;
  kernel_description *kernel;
  MlirOperation chain, function;
  int chain_index, elements, threads;
  dg_shape shape;
  bool is_on_columns;
  int registers; // that the chain is estimated to need
  MlirBlock entry;
  MlirOperation top; // of the work on a run of elements; staging goes before it

  LIST(dg_launch_argument) arguments;
  MlirValue thread;
  MlirValue block, run, first_item; // i64; a block's first run has the block's own number
  MlirValue items;                  // in this run
  MlirValue place;                  // on a product: the run's entry in the tables of dg_block_place
  int64_t shared_bytes, overflow_bytes;
  access_list since_barrier;

  LIST(staged_copy *) copies;
  table staged_tables, staged_entries;
  int64_t staged_bytes, table_bytes; // the second is part of the first
  bool has_waited;                   // at any barrier since the top
} launch;

// A thread's place in a loop over points.
typedef struct {
  MlirValue element, point;
} spot;

// A kernel parameter, added if it is new.
MlirValue launch_argument(launch *l, dg_launch_argument_kind kind, int index);
MlirValue launch_slot(launch *l, dg_slot_info slot);

// These three give addresses in shared memory if there is room, to be read with emit_load_constant: a table; an
// element's entry in a slot that has `bytes` for each; and its geometry's values, unless their form is DG_POINTWISE.
MlirValue emit_constant_table(launch *l, const double *values, int64_t count);
MlirValue emit_element_entry(launch *l, dg_slot_info slot, MlirValue element, int64_t bytes);
MlirValue emit_compact_geometry(launch *l, MlirOperation geometry, MlirValue element, MlirValue in_global_memory);
void emit_staging(launch *l); // of all that those have asked for

// A field's values for the block. Strides are in bytes.
typedef struct {
  MlirValue first;
  int64_t element_stride, component_stride;
  bool is_constant;                  // throughout the launch
  int64_t point_stride, tile_stride; // the second is from one tile of columns to the next, or 0
} block_field;

block_field emit_block_field(launch *l, MlirValue value);
block_field emit_scratch_field(launch *l, int64_t start, int points, int components); // `start` counts reals per item
MlirValue emit_point_address(launch *l, block_field field, spot at);
MlirValue emit_component(launch *l, block_field field, MlirValue address, int component);

// Emits a barrier if these accesses could race with earlier ones.
void order_accesses(launch *l, access_list accesses);
void emit_barrier(launch *l);
access access_to(MlirValue value, bool writes, bool is_own_point);

// A loop of the block's threads over `points` per element. End it with end_region.
spot begin_points(launch *l, int points, value_list carried);
spot begin_points_in_order(launch *l, int points, value_list carried); // element by element, even on columns
void keep_loop_as_written(emitter *e);                                 // that has just begun
MlirValue emit_divide(launch *l, MlirValue a, int divisor);
MlirValue emit_modulo(launch *l, MlirValue a, int divisor);

void emit_phase(launch *l, op_list steps);
void emit_reduction(launch *l, MlirOperation reduce);
void emit_recurrence_phase(launch *l, MlirOperation op);
void emit_solve_phase(launch *l, MlirOperation solve);
void emit_conversion_phase(launch *l, MlirOperation conversion);

// Over each run of `width` lanes. Every lane of the warp must take part.
MlirValue reduce_lanes(emitter *e, MlirOperation reduce, MlirValue value, int width);

// Ends a loop that carries a tally (lowering/reductions.h), and gives its total.
MlirValue end_reduction_loop(emitter *e, MlirOperation reduce, MlirValue of_turn);

// A thread works on at most so many components of a matrix sum at a time.
enum { MOST_SUMS = 16 };

// For a dg.apply: the passes that come before its last, each a loop of its own. Then, for a dg.apply or dg.rows inside
// a loop over its points, up to MOST_SUMS components at one.
void emit_early_passes(launch *l, MlirOperation apply);
access_list accesses_of_last_passes(launch *l, MlirOperation matrix_sum);
value_list emit_matrix_sum_at(launch *l, MlirOperation matrix_sum, spot at, int first_component);

// Where the other side's first component is, and the bytes to each next.
typedef struct {
  MlirValue address, stride;
} other_side;

other_side emit_other_side(launch *l, MlirOperation neighbor, spot at);

// The components of a dg.sparse at a point.
value_list emit_sparse_at(launch *l, MlirOperation op, spot at);

value_list emit_geometry_at(launch *l, MlirOperation geometry, spot at);
MlirValue emit_is_on_boundary(launch *l, MlirOperation map, spot at);
