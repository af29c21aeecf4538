// Prefetching, from the list that libdg has made for the sweep (dg_sweep). The place in it is kept at the start of the
// thread's scratch, so that every step can carry on where the last left off.
#include "analysis/cost.h"
#include "analysis/sweeps.h"
#include "to_openmp/step.h"

enum { NEXT = 0, END = 8, CREDIT = 16, CACHE_LINE = 64 };

void emit_prefetch(emitter *e, MlirValue pointer, int64_t offset) {
  ir_build(&e->at, (op_spec){"llvm.intr.prefetch", VALUES(emit_offset(e, pointer, offset)),
                             .attributes = {{"rw", ir_attribute("0 : i32")},
                                            {"hint", ir_attribute("2 : i32")},
                                            {"cache", ir_attribute("1 : i32")}}});
}

// What the last task has not fetched for this one, it is too late to fetch.
void emit_prefetch_window(emitter *e, MlirValue sweep, MlirValue task, MlirValue scratch) {
  const MlirValue chunks = emit_load_integer(e, sweep, offsetof(dg_sweep, chunks));
  const MlirValue first =
      emit_add(e, chunks, emit_scaled(e, emit_load_integer(e, task, offsetof(dg_task, next_chunk)), sizeof(uint64_t)));
  const MlirValue end =
      emit_add(e, chunks, emit_scaled(e, emit_load_integer(e, task, offsetof(dg_task, end_chunk)), sizeof(uint64_t)));
  emit_store(e, emit(e, "arith.maxui", VALUES(emit_load_integer(e, scratch, NEXT), first), e->integer), scratch, NEXT);
  emit_store(e, end, scratch, END);
}

void emit_prefetch_start(emitter *e, MlirValue scratch) { emit_store(e, emit_integer(e, 0), scratch, NEXT); }

static void emit_chunk(step *s, MlirValue chunk) {
  emitter *e = s->e;
  const MlirValue index =
      emit(e, "arith.andi", VALUES(chunk, emit_integer(e, (1 << DG_CHUNK_BASE_BITS) - 1)), e->integer);
  const MlirValue offset = emit(e, "arith.shrui", VALUES(chunk, emit_integer(e, DG_CHUNK_BASE_BITS)), e->integer);
  const MlirValue start =
      emit_advance(e, emit_load_pointer(e, emit_advance(e, s->frame, index, sizeof(void *)), 0), offset, 1);
  for (int line = 0; line < DG_CHUNK_BYTES; line += CACHE_LINE) emit_prefetch(e, start, line);
}

// Spread evenly, the fetches hide behind the work. In bursts they take up all the misses that can be in flight.
double chunks_per_work(op_list sweep, dg_shape shape, const target *machine) {
  const double FLOPS_PER_WORK = 1.3;
  if (!chain_prefetches(sweep.items[0])) return 0;
  int64_t flops = 1;
  EACH (chain, sweep) {
    const op_list steps = steps_of(ir_body(*chain));
    EACH (each, steps) flops += flops_of_step(*each, shape);
  }
  return FLOPS_PER_WORK * (double)(reals_missed_by(sweep, shape) * vector_bytes(machine)) / DG_CHUNK_BYTES /
         (double)flops;
}

static MlirValue emit_round(step *s, MlirValue next, int64_t count) {
  emitter *e = s->e;
  const MlirValue chunks = emit(e, "llvm.inttoptr", VALUES(next), pointer_type());
  next = emit_add(e, next, emit_integer(e, count * (int64_t)sizeof(uint64_t)));
  emit_store(e, next, s->scratch, NEXT);
  emit_prefetch(e, chunks, 8 * (int64_t)CACHE_LINE); // the list itself
  for (int64_t k = 0; k < count; k++) emit_chunk(s, emit_load_integer(e, chunks, k * (int64_t)sizeof(uint64_t)));
  return next;
}

// A lagged sweep has enough long bodies to keep its pace without the short ones.
static bool is_whole_sweep(const step *s) {
  const op_list chains = s->kernel->chains;
  return !chain_is_lagged(chains.items[s->chain]) &&
         (s->chain + 1 == chains.count || !chain_is_lagged(chains.items[s->chain + 1]));
}

// A short body earns part of a chunk each time, and the credit carries out of its word when a whole one is due.
static MlirValue emit_is_due(step *s, double chunks) {
  emitter *e = s->e;
  const MlirValue earned = emit_integer(e, (int64_t)(uint64_t)(chunks * 0x1p64));
  const MlirValue credit = emit_add(e, emit_load_integer(e, s->scratch, CREDIT), earned);
  emit_store(e, credit, s->scratch, CREDIT);
  return emit_compare(e, IS_BELOW, credit, earned);
}

// The pace is only an estimate. It stops when the window is full, and doubles when that is half empty.
void emit_prefetches(step *s, double work) {
  emitter *e = s->e;
  const double chunks = work * s->chunks_per_work;
  const bool is_partial = chunks < 0.75 && is_whole_sweep(s);
  if (chunks < (is_partial ? 0.03 : 0.5)) return;
  const int64_t count = is_partial ? 1 : (int64_t)DG_MIN(chunks + 0.5, DG_MOST_CHUNKS_AT_ONCE);
  if (is_partial) begin_if(e, emit_is_due(s, chunks), NO_TYPES);
  const MlirValue next = emit_load_integer(e, s->scratch, NEXT), end = emit_load_integer(e, s->scratch, END);
  begin_if(e, emit_compare(e, IS_LESS, next, end), NO_TYPES);
  const MlirValue after = emit_round(s, next, count);
  const int64_t half_window = cache_for_prefetching(&e->machine) / 2 / DG_CHUNK_BYTES * (int64_t)sizeof(uint64_t);
  begin_if(e, emit_compare(e, IS_LESS, emit_add(e, after, emit_integer(e, half_window)), end), NO_TYPES);
  emit_round(s, after, count);
  end_plain_region(e);
  end_plain_region(e);
  if (is_partial) end_plain_region(e);
}
