// Prefetching, a little in each loop body. Spread evenly, the fetches hide behind the work; in bursts they take up all
// the misses that can be in flight. How far it has got is kept at the start of the thread's scratch, so that every nest
// can carry on where the last left off.
#pragma once

#include "analysis/footprint.h"
#include "analysis/sweeps.h"
#include "to_openmp/nest.h"

typedef struct {
  MlirValue field;
  double bytes_per_work;
} stream;

typedef LIST(stream) stream_list;

// For one shape. At most one of the two ways is in use.
struct prefetch_pace {
  double chunks_per_work; // a lagged sweep jumps about, so it follows a list that libdg has made (dg_sweep)
  stream_list streams;    // any other reads its fields straight through
};

const prefetch_pace *plan_prefetches(op_list sweep, dg_shape shape, const target *machine);

// Before a thread's tasks, and before each.
void emit_list_start(emitter *e, MlirValue scratch);
void emit_list_window(emitter *e, MlirValue sweep, MlirValue task, MlirValue scratch);

// Before each task, given the one after it as the nest's.
void emit_stream_starts(nest next);

// What a chain will miss in the inner caches: each whole field that it touches, and each value that it leaves for
// later.
value_list values_missed_by(MlirOperation loops);

static inline int64_t reals_on_shape(MlirValue field, dg_shape shape) {
  return (int64_t)point_count(owner_of(field), site_of(field), shape) * components_of(field);
}

stream_list find_streams(MlirOperation chain, dg_shape shape, const target *machine);
void emit_stream_prefetches(nest *n, double work);
