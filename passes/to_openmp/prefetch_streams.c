// Prefetching for a sweep of one chain. While it works on a block, a cursor for each field passes over the next.
#include <math.h>

#include "analysis/cost.h"
#include "analysis/footprint.h"
#include "products.h"
#include "to_openmp/prefetch.h"

enum { MOST_STREAMS = DG_SCRATCH_HEADER / sizeof(void *) };

static bool goes_with_packs(MlirOperation chain, MlirValue field) {
  return space_of(chain, field)->domain->name == chain_domain(chain);
}

// The processor is left to find the small ones. The pace errs fast, because the shortest bodies fetch nothing.
stream_list find_streams(MlirOperation chain, dg_shape shape, const target *machine) {
  const double HEADROOM = 1.1, SMALLEST_SHARE = 1.0 / 32;
  const op_list steps = steps_of(ir_body(chain));
  const missed_list missed = values_missed_by(chain);
  double work = 1, reals = 0;
  EACH (each, steps) work += work_of_step(*each, shape);
  EACH (each, missed) reals += goes_with_packs(chain, each->value) ? (double)reals_of_missed(*each, shape) : 0;
  stream_list streams = {0};
  EACH (each, missed) {
    const double own = (double)reals_of_missed(*each, shape);
    if (goes_with_packs(chain, each->value) && own >= SMALLEST_SHARE * reals && streams.count < MOST_STREAMS)
      PUSH(streams, (stream){*each, HEADROOM * own * vector_bytes(machine) / work});
  }
  return streams;
}

void emit_stream_starts(step next) {
  for (int k = 0; k < next.pace->streams.count; k++) {
    const missed_value field = next.pace->streams.items[k].field;
    next.op = field.step;
    emit_store(next.e, emit_stored_value(&next, field.value).first, next.scratch, k * (int64_t)sizeof(void *));
  }
}

void emit_stream_prefetches(step *s, double work) {
  enum { FEWEST_BYTES = 12, MOST_LINES = 32 };
  emitter *e = s->e;
  for (int k = 0; k < s->pace->streams.count; k++) {
    const int64_t bytes = (int64_t)ceil(work * s->pace->streams.items[k].bytes_per_work);
    if (bytes < FEWEST_BYTES) continue;
    const MlirValue cursor = emit_load_pointer(e, s->scratch, k * (int64_t)sizeof(void *));
    for (int64_t line = 0; line < DG_MIN(dg_ceil_div(bytes, CACHE_LINE_BYTES), MOST_LINES); line++)
      emit_prefetch(e, cursor, line * CACHE_LINE_BYTES);
    emit_store(e, emit_offset(e, cursor, bytes), s->scratch, k * (int64_t)sizeof(void *));
  }
}
