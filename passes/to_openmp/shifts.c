// A dg.shift. Along most axes the next cells are another block. Along the last they are in the next lanes, so the block
// is copied, one lane over.
#include "lowering/product.h"
#include "to_openmp/product.h"

typedef struct {
  nest *n;
  bool is_up;
  int components;
  per_pack own, copy;
  MlirValue beyond, last; // the cell past the block; the number of its last pack
} lane_shift;

static MlirValue in_component(const lane_shift *self, MlirValue address, MlirValue component) {
  return emit_advance(self->n->e, address, component, vector_bytes(&self->n->e->machine));
}

static void shift_pack(const lane_shift *self, MlirValue pack) {
  emitter *e = self->n->e;
  const int lanes = e->machine.lanes;
  const MlirValue own = emit_pack_entry(self->n, self->own, pack), copy = emit_pack_entry(self->n, self->copy, pack);
  const MlirValue within = emit_offset(
      e, own, self->is_up ? self->own.pack_bytes : (int64_t)(lanes - 1) * e->machine.real_bytes - self->own.pack_bytes);
  const MlirValue next = emit_choice(e, emit_compare(e, IS_EQUAL, pack, self->is_up ? self->last : emit_integer(e, 0)),
                                     self->beyond, within);
  int64_t *picks = NEW(int64_t, lanes);
  for (int lane = 0; lane < lanes; lane++) picks[lane] = self->is_up ? lane + 1 : lane ? lane - 1 : lanes;
  const MlirValue c = begin_fixed_loop(e, self->components);
  emit_store(e,
             emit_shuffle(e, emit_load_vector(e, in_component(self, own, c), 0),
                          emit_load_splat(e, in_component(self, next, c), 0), picks),
             in_component(self, copy, c), 0);
  end_void_region(e);
}

// In a row's last pack, the last cell and the lanes that repeat it must get the same.
static void mend_padding(const lane_shift *self) {
  nest *n = self->n;
  emitter *e = n->e;
  const MlirValue last_lane = emit_modulo(e, emit_add(e, EMIT_TASK(n, items), emit_integer(e, -1)), e->machine.lanes);
  begin_if(e, emit_compare(e, IS_LESS, last_lane, emit_integer(e, e->machine.lanes - 1)), NO_TYPES);
  const MlirValue copy = emit_pack_entry(n, self->copy, self->last), is_right = emit_lanes_before(e, last_lane);
  const MlirValue source = self->is_up ? self->beyond : emit_advance(e, copy, last_lane, e->machine.real_bytes);
  const MlirValue c = begin_fixed_loop(e, self->components), target = in_component(self, copy, c);
  emit_store(
      e, emit_choice(e, is_right, emit_load_vector(e, target, 0), emit_load_splat(e, in_component(self, source, c), 0)),
      target, 0);
  end_void_region(e);
  end_void_region(e);
}

per_pack emit_shift(nest *n, MlirOperation shift) {
  emitter *e = n->e;
  const int components = components_of(ir_result(shift, 0));
  const MlirValue table = emit_slot(n, shift_slot(n->kernel, n->chain, shift));
  const per_pack beyond = {emit_load_pointer(e, emit_advance(e, table, EMIT_TASK(n, block), sizeof(void *)), 0),
                           (int64_t)components * vector_bytes(&e->machine)};
  if (!is_along_rows(shift)) return beyond;
  const lane_shift self = {n,
                           shifts_up(shift),
                           components,
                           emit_stored_value(n, ir_operand(shift, 0)),
                           {emit_work_space(n, (int64_t)components * n->packs_per_block), beyond.pack_bytes},
                           beyond.first,
                           emit_add(e, EMIT_TASK(n, packs), emit_integer(e, -1))};
  shift_pack(&self, begin_packs(n));
  end_void_region(e);
  mend_padding(&self);
  return self.copy;
}
