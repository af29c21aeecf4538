// dg.convert, between the caller's rows and shared memory. Threads take the reals in the caller's
// order, so that a warp's accesses to the rows are contiguous.
#include "to_gpu/launch.h"

typedef struct {
  MlirValue row, kept; // the element's row, and where the compiler keeps one of its points
} plain_spot;

static plain_spot find_on_mesh(launch *l, MlirValue plain, block_field rows, spot at) {
  emitter *e = l->e;
  const dg_slot_info slot = {DG_SLOT_PLAIN_ROWS, space_index(l->kernel->module, site_of(plain))};
  const MlirValue place = emit_element_entry(l, slot, at.element, sizeof(dg_plain_row));
  const MlirValue item = emit_load_constant(e, ir_type("i64"), place, offsetof(dg_plain_row, item));
  const MlirValue order = emit_load_constant(e, data_pointer_type(e), place, offsetof(dg_plain_row, kept));
  return (plain_spot){
      emit_advance(e, rows.first, emit_on_integers(e, "arith.subi", item, l->first_item), rows.element_stride),
      emit_load_constant(e, e->integer, emit_advance(e, order, at.point, sizeof(int32_t)), 0)};
}

void convert_over_threads(launch *l, MlirOperation convert) {
  emitter *e = l->e;
  const bool is_reading = is_from_plain(convert);
  const MlirValue plain = ir_operand(convert, 1);
  const block_field rows = emit_block_field(l, plain), own = emit_block_field(l, ir_operand(convert, 0));
  l->has_touched_scratch = true;

  const int components = components_of(plain);
  const spot real = begin_points_in_order(l, (int)reals_per_item(plain), NOTHING);
  if (is_reading) limit_unrolling(e, 4); // for several loads in flight
  const spot at = {real.element, emit_divide(l->e, real.point, components)};
  const plain_spot found = l->shape == DG_POINT
                               ? (plain_spot){emit_advance(e, rows.first, at.element, rows.element_stride), at.point}
                               : find_on_mesh(l, plain, rows, at);
  const MlirValue theirs = emit_advance(e, found.row, real.point, e->machine.real_bytes);
  const MlirValue ours = emit_advance(e, emit_point_address(l, own, (spot){at.element, found.kept}),
                                      emit_modulo(l->e, real.point, components), own.component_stride);
  if (is_reading)
    emit_store(e, emit_component(l, rows, theirs, 0), ours, 0);
  else
    emit_store(e, emit_component(l, own, ours, 0), theirs, 0);
  end_void_region(e);
}
