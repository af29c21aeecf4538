// dg.convert. The caller has a row of reals for each item, and a pack has an item in each lane, so
// a conversion is a transpose. It moves whole vectors and shuffles them in registers, and touches nothing beyond the
// rows. The last pack, if it is not full, and elements that the plan has turned go a real at a time.
#include "stacks.h"
#include "to_openmp/nest.h"
#include "to_openmp/product.h"

typedef struct {
  emitter *e;
  bool is_reading, is_on_mesh;
  int lanes, components, length; // of a row
  int levels;                    // under each of its points
  bool fetches_ahead;
  MlirValue vectors; // of the current pack
  MlirValue rows;    // on a set, the pack's first; on a mesh, the array's first
  MlirValue places;  // on a mesh: the dg_plain_row of each lane
} conversion;

static int64_t row_bytes(const conversion *self) { return (int64_t)self->length * self->e->machine.real_bytes; }

static void allow_misalignment(const emitter *e, MlirOperation access) {
  ir_set(access, "alignment", ir_integer(e->machine.real_bytes));
}

static MlirValue load_misaligned(emitter *e, MlirValue address) {
  const MlirValue value = emit_load_vector(e, address, 0);
  allow_misalignment(e, ir_definer(value));
  return value;
}

// Each round swaps the off-diagonal blocks of one size.
static void transpose(emitter *e, MlirValue *square) {
  const int lanes = e->machine.lanes;
  int64_t *low = NEW(int64_t, lanes), *high = NEW(int64_t, lanes);
  for (int size = 1; size < lanes; size *= 2) {
    for (int lane = 0; lane < lanes; lane++) {
      low[lane] = lane & size ? lanes + lane - size : lane;
      high[lane] = low[lane] + size;
    }
    for (int row = 0; row < lanes; row++) {
      if (row & size) continue;
      const MlirValue a = square[row], b = square[row + size];
      square[row] = emit_shuffle(e, a, b, low);
      square[row + size] = emit_shuffle(e, a, b, high);
    }
  }
}

static MlirValue emit_row(const conversion *self, MlirValue lane) {
  emitter *e = self->e;
  if (!self->is_on_mesh) return emit_advance(e, self->rows, lane, row_bytes(self));
  const MlirValue place = emit_advance(e, self->places, lane, sizeof(dg_plain_row));
  return emit_advance(e, self->rows, emit_load_integer(e, place, offsetof(dg_plain_row, item)), row_bytes(self));
}

// Long rows -----------------------------------------------------------------------------------------------------------

// The vector for a real of the rows. A row has a point's levels together, and a pack has a level's points.
static MlirValue find_vector(const conversion *self, MlirValue column, int offset) {
  emitter *e = self->e;
  const int64_t unit = vector_bytes(&e->machine);
  if (self->levels <= 1) return emit_offset(e, emit_advance(e, self->vectors, column, unit), offset * unit);
  const MlirValue real = emit_add(e, column, emit_integer(e, offset)), point = emit_divide(e, real, self->components);
  const MlirValue level =
      emit_advance(e, self->vectors, emit_modulo(e, point, self->levels), self->length / self->levels * unit);
  return emit_advance(e, emit_advance(e, level, emit_divide(e, point, self->levels), self->components * unit),
                      emit_modulo(e, real, self->components), unit);
}

static void move_square(const conversion *self, value_list rows, MlirValue column) {
  emitter *e = self->e;
  value_list starts = {0};
  MlirValue *square = NEW(MlirValue, rows.count);
  EACH (row, rows) PUSH(starts, emit_advance(e, *row, column, e->machine.real_bytes));
  for (int k = 0; k < starts.count; k++)
    square[k] =
        self->is_reading ? load_misaligned(e, starts.items[k]) : emit_load_vector(e, find_vector(self, column, k), 0);
  transpose(e, square);
  for (int k = 0; k < starts.count; k++)
    if (self->is_reading)
      emit_store_vector(e, square[k], find_vector(self, column, k), 0);
    else
      allow_misalignment(e, emit_store(e, square[k], starts.items[k], 0));
}

// A processor cannot foresee so many short rows at once, though on a set they follow each other.
static void prefetch_next_pack(const conversion *self, MlirValue column) {
  const int64_t unit = vector_bytes(&self->e->machine);
  const MlirValue share = emit_advance(self->e, self->rows, column, unit);
  for (int64_t at = 0; at < self->lanes * unit; at += CACHE_LINE_BYTES)
    emit_prefetch(self->e, share, self->lanes * row_bytes(self) + at);
}

// The last square ends where the rows do, and so overlaps the one before it.
static void move_long_rows(const conversion *self) {
  emitter *e = self->e;
  value_list rows = {0};
  for (int lane = 0; lane < self->lanes; lane++) PUSH(rows, emit_row(self, emit_integer(e, lane)));
  const MlirValue column = emit_scaled(e, begin_fixed_loop(e, dg_ceil_div(self->length, self->lanes)), self->lanes);
  if (self->fetches_ahead) prefetch_next_pack(self, column);
  move_square(self, rows, emit_on_integers(e, "arith.minsi", column, emit_integer(e, self->length - self->lanes)));
  end_void_region(e);
}

// Short rows, which on a set follow each other within a vector --------------------------------------------------------

// Where a lane of the result comes from, counting reals through all the sources.
static int source_of(const conversion *self, int vector, int lane) {
  const int real = vector * self->lanes + lane;
  return self->is_reading ? lane * self->length + vector : real % self->length * self->lanes + real / self->length;
}

static MlirValue collect(const conversion *self, value_list sources, int vector) {
  int64_t *picks = NEW(int64_t, self->lanes);
  MlirValue collected = sources.items[0];
  for (int next = 1; next < sources.count; next++) {
    for (int lane = 0; lane < self->lanes; lane++) {
      const int source = source_of(self, vector, lane) / self->lanes, own = source_of(self, vector, lane) % self->lanes;
      picks[lane] = source > next ? -1 : source == next ? self->lanes + own : next == 1 ? own : lane;
    }
    collected = emit_shuffle(self->e, collected, sources.items[next], picks);
  }
  return collected;
}

static void move_short_rows(const conversion *self) {
  emitter *e = self->e;
  const int64_t unit = vector_bytes(&e->machine);
  value_list sources = {0};
  for (int k = 0; k < self->length; k++)
    PUSH(sources, self->is_reading ? load_misaligned(e, emit_offset(e, self->rows, k * unit))
                                   : emit_load_vector(e, self->vectors, k));
  for (int k = 0; k < sources.count; k++) {
    const MlirValue value = collect(self, sources, k);
    const MlirOperation store = emit_store_vector(e, value, self->is_reading ? self->vectors : self->rows, k);
    if (!self->is_reading) allow_misalignment(e, store);
  }
}

// Any rows ------------------------------------------------------------------------------------------------------------

// Spare lanes read the last item, as they do in a field, and write nothing.
static void move_reals(const conversion *self, MlirValue items) {
  emitter *e = self->e;
  const int64_t real_bytes = e->machine.real_bytes, unit = vector_bytes(&e->machine);
  const MlirValue lane = begin_loop(e, self->is_reading ? emit_integer(e, self->lanes) : items, NOTHING);
  const MlirValue own = emit_on_integers(e, "arith.minsi", lane, emit_add(e, items, emit_integer(e, -1)));
  const MlirValue row = emit_row(self, own), in_lane = emit_advance(e, self->vectors, lane, real_bytes);
  MlirValue order = {0};
  if (self->is_on_mesh)
    order =
        emit_load_pointer(e, emit_advance(e, self->places, own, sizeof(dg_plain_row)), offsetof(dg_plain_row, kept));
  const MlirValue point = begin_fixed_loop(e, self->length / self->components);
  const MlirValue kept = order.ptr ? emit_load_int32(e, emit_advance(e, order, point, sizeof(int32_t)), 0) : point;
  const MlirValue component = begin_fixed_loop(e, self->components);
  const MlirValue theirs =
      emit_advance(e, emit_advance(e, row, point, real_bytes * self->components), component, real_bytes);
  const MlirValue ours = emit_advance(e, emit_advance(e, in_lane, kept, unit * self->components), component, unit);
  emit_store(e, emit_load(e, e->real, self->is_reading ? theirs : ours, 0), self->is_reading ? ours : theirs, 0);
  for (int loops = 0; loops < 3; loops++) end_void_region(e);
}

static void move_pack(const conversion *self, MlirValue items) {
  emitter *e = self->e;
  if (self->is_on_mesh && self->length < self->lanes) {
    move_reals(self, items);
    return;
  }
  MlirValue straight_lanes = items;
  if (self->is_on_mesh) straight_lanes = emit_load_int32(e, self->places, offsetof(dg_plain_row, straight_lanes));
  begin_if(e, emit_compare(e, IS_EQUAL, straight_lanes, emit_integer(e, self->lanes)), NO_TYPES);
  (self->length < self->lanes ? move_short_rows : move_long_rows)(self);
  begin_else(e, NOTHING);
  move_reals(self, items);
  end_void_region(e);
}

void convert_in_lanes(nest *n, MlirOperation convert) {
  emitter *e = n->e;
  const MlirValue input = ir_operand(convert, 0);
  conversion self = {e,
                     is_from_plain(convert),
                     n->shape != DG_POINT,
                     e->machine.lanes,
                     components_of(input),
                     (int)reals_per_item(input),
                     height_of(input)};
  n->reach = DG_ALL_FACES;
  self.fetches_ahead = !self.is_on_mesh && !chain_prefetches(n->op);
  const per_pack vectors = emit_stored_value(n, input);
  per_pack rows = emit_stored_value(n, ir_operand(convert, 1)), places = {0};
  if (is_over_product(n->op))
    rows.first = emit_advance(e, rows.first, emit_padding_before(n, input), -row_bytes(&self));
  if (self.is_on_mesh) {
    rows = (per_pack){emit_advance(e, rows.first, EMIT_TASK(n, first_pack), -rows.pack_bytes), 0};
    places = emit_pack_table(n, (dg_slot_info){DG_SLOT_PLAIN_ROWS, space_index(n->kernel->module, site_of(input))},
                             self.lanes * (int64_t)sizeof(dg_plain_row));
  }
  const MlirValue items = EMIT_TASK(n, items), pack = begin_packs(n);
  self.vectors = emit_pack_entry(n, vectors, pack);
  self.rows = emit_pack_entry(n, rows, pack);
  if (self.is_on_mesh) self.places = emit_pack_entry(n, places, pack);
  const MlirValue left = emit_add(e, items, emit_scaled(e, pack, -self.lanes));
  move_pack(&self, emit_on_integers(e, "arith.minsi", left, emit_integer(e, self.lanes)));
  end_void_region(e);
}
