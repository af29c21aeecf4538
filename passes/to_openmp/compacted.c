// A dg.forall that is `compacted`. It lists the flagged points of all the block's packs, and then takes a vector of
// them at a time, whose lanes each load and store at a place of their own.
//
// An entry of the list has the pack in its high bits, and point * lanes + lane in the others.
#include "to_openmp/fields.h"

static int bits_within_pack(const nest *n, int points) { return 32 - __builtin_clz(points * n->e->machine.lanes - 1); }

static MlirValue emit_list_entry(nest *n, MlirValue list, MlirValue place) {
  return emit_advance(n->e, list, place, sizeof(int32_t));
}

static const open_field *flagged_field(const nest *n) {
  const open_field *found = NULL;
  EACH (field, n->fields)
    if ((*field)->stored.first.ptr && !(*field)->use.is_written) found = *field;
  return found;
}

// Every lane is written at the end, and only a flagged one moves the end on: a branch would be mispredicted.
static MlirValue append_flagged(nest *n, MlirValue list, MlirValue length, MlirValue flags, MlirValue first_entry) {
  emitter *e = n->e;
  const MlirValue sides[] = {flags, emit_constant(e, 0)}, one = emit_integer(e, 1);
  const MlirValue bits = emit_lane_bits(e, emit_term(e, &(term){TERM_NOT_EQUAL, .is_truth = true}, sides));
  for (int lane = 0; lane < e->machine.lanes; lane++) {
    const MlirValue own = emit_integer(e, lane);
    const MlirValue entry = emit(e, "arith.trunci", VALUES(emit_add(e, first_entry, own)), ir_type("i32"));
    emit_store(e, entry, emit_list_entry(n, list, length), 0);
    length = emit_add(e, length, emit_on_integers(e, "arith.andi", emit_on_integers(e, "arith.shrui", bits, own), one));
  }
  return length;
}

// Gives its length.
static MlirValue emit_list(nest *n, MlirValue list, int points) {
  emitter *e = n->e;
  const open_field *flags = flagged_field(n);
  const MlirValue pack = begin_loop(e, emit_pack_count(n), VALUES(emit_integer(e, 0)));
  const MlirValue start = emit_pack_entry(n, flags->stored, pack),
                  of_pack = emit_scaled(e, pack, INT64_C(1) << bits_within_pack(n, points));
  const MlirValue point = begin_loop(e, emit_integer(e, points), carried_values(e));
  const int64_t point_bytes = (int64_t)components_of(flags->use.field) * vector_bytes(&e->machine);
  const MlirValue own = emit_load_vector(e, emit_advance(e, start, point, point_bytes), 0),
                  first_entry = emit_add(e, of_pack, emit_scaled(e, point, e->machine.lanes));
  return end_region(e, end_region(e, VALUES(append_flagged(n, list, carried_values(e).items[0], own, first_entry))))
      .items[0];
}

// The last vector is filled up with the last point.
void map_compacted(nest *n, MlirOperation forall) {
  emitter *e = n->e;
  const int points = range_of(forall).count;
  const MlirValue list = emit_work_space(n, (int64_t)n->packs_per_block * points), length = emit_list(n, list, points);
  const MlirValue last = emit_add(e, length, emit_integer(e, -1)), zero = emit_integer(e, 0);
  const MlirValue first = begin_strided_loop(e, zero, length, emit_integer(e, e->machine.lanes), NOTHING);
  for (int lane = 0; lane < e->machine.lanes; lane++) {
    const MlirValue place = emit_on_integers(e, "arith.minsi", emit_add(e, first, emit_integer(e, lane)), last);
    PUSH(n->listed, emit_load_int32(e, emit_list_entry(n, list, place), 0));
  }
  map_body(&n->map, forall, VALUES(zero));
  end_void_region(e);
}

static MlirValue emit_listed_address(nest *n, real_ref ref, int lane) {
  emitter *e = n->e;
  const int bits = bits_within_pack(n, point_count(n->op, site_of(ref.field), n->shape));
  const MlirValue entry = n->listed.items[lane],
                  pack = emit_on_integers(e, "arith.shrui", entry, emit_integer(e, bits));
  const MlirValue row = emit_on_integers(e, "arith.andi", entry,
                                         emit_integer(e, (INT64_C(1) << bits) - e->machine.lanes)),
                  own = emit_on_integers(e, "arith.andi", entry, emit_integer(e, e->machine.lanes - 1));
  const MlirValue reals = emit_add(e, own, emit_scaled(e, row, components_of(ref.field)));
  const MlirValue start = emit_pack_entry(n, find_field(n, ref.field)->stored, pack);
  return emit_offset(e, emit_advance(e, start, reals, e->machine.real_bytes),
                     ref.component.offset * vector_bytes(&e->machine));
}

MlirValue load_listed(nest *n, real_ref from) {
  value_list lanes = {0};
  for (int lane = 0; lane < n->listed.count; lane++)
    PUSH(lanes, emit_load(n->e, n->e->real, emit_listed_address(n, from, lane), 0));
  return emit(n->e, "vector.from_elements", lanes, n->e->vector);
}

void store_listed(nest *n, MlirValue value, real_ref to) {
  for (int lane = 0; lane < n->listed.count; lane++)
    emit_store(n->e, emit_lane(n->e, value, lane), emit_listed_address(n, to, lane), 0);
}
