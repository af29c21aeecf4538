// What a block copies into shared memory before its first phase: small constant tables, and its elements' links, flags
// and compact metric terms. Left in global memory these are chains of dependent loads, which every phase would wait
// for again at each point. Here all the chains run side by side, once, in coalesced accesses.
#include <string.h>

#include "to_gpu/launch.h"

enum { MOST_STATIC_SHARED_BYTES = 48 << 10, WORDS_IN_FLIGHT = 16 };

struct staged_copy {
  MlirValue source; // words in a row; or, if there is no `word`, each element's dg_pack_geometry
  MlirValue array;
  MlirType word;
  int64_t word_bytes, words; // for each element, if `is_per_element`
  bool is_per_element;
};

static emitter at_top(const launch *l) {
  emitter top = *l->e;
  top.at = ir_before(l->top);
  return top;
}

// Any barrier since the top will do. Otherwise one goes before the loop that is being emitted.
static void await_staging(launch *l) {
  if (l->has_waited) return;
  builder at = l->e->at;
  while (!mlirBlockEqual(at.block, mlirOperationGetBlock(l->top)))
    at = ir_before(mlirBlockGetParentOperation(at.block));
  ir_build(&at, (op_spec){"gpu.barrier"});
  l->has_waited = true;
}

static int64_t words_in(const launch *l, const staged_copy *copy) {
  return copy->words * (copy->is_per_element ? l->elements : 1);
}

// Null if there is no room.
static MlirValue make_room(launch *l, staged_copy *copy) {
  const gpu_model *gpu = l->e->machine.gpu;
  const int64_t bytes = dg_ceil_div(words_in(l, copy) * copy->word_bytes, 16) * 16;
  const int64_t room =
      DG_MIN(MOST_STATIC_SHARED_BYTES - SHARED_BYTES_FOR_REDUCTIONS,
             SHARED_BYTES_FOR_TABLES + shared_bytes_for_values(gpu) - shared_bytes_of_values(l->chain));
  if (!facts_of(l->loops).is_staged || l->staged_bytes + bytes > room) return (MlirValue){0};
  l->staged_bytes += bytes;
  const builder here = l->e->at;
  l->e->at = ir_before(l->top);
  copy->array = emit_shared_array(l->e, format("staged_%zu", l->e->symbols.count), bytes / l->e->machine.real_bytes);
  l->e->at = here;
  PUSH(l->copies, copy);
  await_staging(l);
  return copy->array;
}

MlirValue emit_constant_table(launch *l, const double *values, int64_t count) {
  emitter *e = l->e;
  const MlirValue known = {table_find(&l->staged_tables, values, count * sizeof *values)};
  if (known.ptr) return known;
  // LLVM may widen a load to the next 16 bytes, so the padding is written too.
  const int64_t bytes = dg_ceil_div(count * e->machine.real_bytes, 16) * 16, padded = bytes / e->machine.real_bytes;
  staged_copy *copy = COPY((staged_copy){.word = e->real, e->machine.real_bytes, padded});
  const MlirValue source = emit_real_table(e, memcpy(NEW(double, padded), values, count * sizeof *values), padded);
  if (l->table_bytes + bytes > SHARED_BYTES_FOR_TABLES || !make_room(l, copy).ptr) return source;
  const builder top = ir_before(l->top);
  ir_move(&top, ir_definer(source));
  copy->source = source;
  l->table_bytes += bytes;
  *table_slot(&l->staged_tables, values, count * sizeof *values) = (void *)copy->array.ptr;
  return copy->array;
}

// Gives the block's first entry: in shared memory, or else `wanted.source`.
static MlirValue stage_entries(launch *l, dg_slot_info slot, int64_t entry_bytes, staged_copy wanted) {
  const int64_t key[] = {slot_index(l->kernel, slot), wanted.word.ptr != NULL};
  const MlirValue known = {table_find(&l->staged_entries, key, sizeof key)};
  if (known.ptr) return known;
  emitter top = at_top(l);
  wanted.source = emit_advance(&top, launch_slot(l, slot), l->first_item, entry_bytes);
  const MlirValue array = make_room(l, COPY(wanted));
  if (array.ptr) *table_slot(&l->staged_entries, key, sizeof key) = (void *)array.ptr;
  return array.ptr ? array : wanted.source;
}

MlirValue emit_element_entry(launch *l, dg_slot_info slot, MlirValue element, int64_t bytes) {
  const int64_t word_bytes = bytes % 8 ? 4 : 8;
  const staged_copy wanted = {.word = ir_type(word_bytes == 8 ? "i64" : "i32"), word_bytes, bytes / word_bytes, true};
  return emit_advance(l->e, stage_entries(l, slot, bytes, wanted), element, bytes);
}

MlirValue emit_compact_geometry(launch *l, MlirOperation geometry, MlirValue element, MlirValue in_global_memory) {
  const int reals = compact_reals(geometry, l->shape), real_bytes = l->e->machine.real_bytes;
  const MlirValue first = stage_entries(l, geometry_slot(l->kernel->module, geometry), sizeof(dg_pack_geometry),
                                        (staged_copy){.word_bytes = real_bytes, reals, true});
  return is_shared_pointer(first) ? emit_advance(l->e, first, element, (int64_t)reals * real_bytes) : in_global_memory;
}

// The copying ---------------------------------------------------------------------------------------------------------

// One word for each thread.
typedef struct {
  const staged_copy *copy;
  MlirValue index, is_inside, value;
  MlirValue values, form_and_bytes; // of a dg_pack_geometry
} move;

typedef LIST(move) move_list;

static MlirValue load_if(emitter *e, MlirValue condition, MlirType type, MlirValue address) {
  begin_if(e, condition, TYPES(type));
  begin_else(e, VALUES(emit_load_constant(e, type, address, 0)));
  return end_region(e, VALUES(emit(e, "llvm.mlir.zero", NOTHING, type))).items[0];
}

static move start_move(launch *l, const staged_copy *copy, int64_t first) {
  emitter *e = l->e;
  move made = {copy, emit_add(e, l->thread, emit_integer(e, first))};
  made.is_inside =
      emit_compare(e, IS_LESS, made.index,
                   copy->is_per_element ? emit_scaled(e, l->items, copy->words) : emit_integer(e, copy->words));
  if (copy->word.ptr) {
    made.value = load_if(e, made.is_inside, copy->word, emit_advance(e, copy->source, made.index, copy->word_bytes));
    return made;
  }
  const MlirValue entry =
      emit_advance(e, copy->source, emit_divide(l->e, made.index, (int)copy->words), sizeof(dg_pack_geometry));
  made.values = load_if(e, made.is_inside, data_pointer_type(e), entry);
  made.form_and_bytes =
      load_if(e, made.is_inside, ir_type("i64"), emit_offset(e, entry, offsetof(dg_pack_geometry, form)));
  return made;
}

_Static_assert(offsetof(dg_pack_geometry, bytes) == offsetof(dg_pack_geometry, form) + 4, "they are read as one word");

static MlirValue load_compact_term(launch *l, const move *begun) {
  emitter *e = l->e;
  const MlirValue high = emit_on_integers(e, "arith.shrui", begun->form_and_bytes, emit_int64(e, 32));
  const MlirValue form = emit(e, "arith.trunci", VALUES(begun->form_and_bytes), e->integer),
                  bytes = emit(e, "arith.trunci", VALUES(high), e->integer);
  const MlirValue offset =
      emit_scaled(e, emit_modulo(l->e, begun->index, (int)begun->copy->words), begun->copy->word_bytes);
  const MlirValue is_there =
      emit_on_integers(e, "arith.andi", emit_compare(e, IS_NOT_EQUAL, form, emit_integer(e, DG_POINTWISE)),
                       emit_compare(e, IS_LESS, offset, bytes));
  return load_if(e, is_there, e->real, emit_advance(e, begun->values, offset, 1));
}

// A warp stalls at the first use of a load, so every load that can be is issued before any is used.
static void finish_moves(launch *l, move_list *moves) {
  emitter *e = l->e;
  EACH (each, *moves)
    if (!each->value.ptr) each->value = load_compact_term(l, each);
  EACH (each, *moves) {
    begin_if(e, each->is_inside, NO_TYPES);
    emit_store(e, each->value, emit_advance(e, each->copy->array, each->index, each->copy->word_bytes), 0);
    end_void_region(e);
  }
  moves->count = 0;
}

void emit_staging(launch *l) {
  const builder here = l->e->at;
  l->e->at = ir_before(l->top);
  move_list moves = {0};
  EACH (copy, l->copies)
    for (int64_t first = 0; first < words_in(l, *copy); first += l->threads) {
      PUSH(moves, start_move(l, *copy, first));
      if (moves.count == WORDS_IN_FLIGHT) finish_moves(l, &moves);
    }
  finish_moves(l, &moves);
  l->e->at = here;
}
