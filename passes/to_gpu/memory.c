// A launch's parameters, and where its fields and tables are.
#include "to_gpu/launch.h"

MlirValue launch_argument(launch *l, dg_launch_argument_kind kind, int index) {
  for (int a = 0; a < l->arguments.count; a++)
    if (l->arguments.items[a].kind == (int)kind && l->arguments.items[a].index == index)
      return ir_argument(l->entry, a);
  PUSH(l->arguments, (dg_launch_argument){kind, index});
  const char *type = kind == DG_PASS_UNIFORM ? "f64" : kind == DG_PASS_ITEM_COUNT ? "i64" : "!llvm.ptr<1>";
  return mlirBlockAddArgument(l->entry, ir_type(type), mlirOperationGetLocation(l->chain));
}

MlirValue launch_slot(launch *l, dg_slot_info slot) {
  return launch_argument(l, DG_PASS_SLOT, slot_index(l->kernel, slot));
}

static MlirValue block_entry(launch *l, dg_slot_info slot, int64_t bytes) {
  return emit_advance(l->e, launch_slot(l, slot), l->first_item, bytes);
}

block_field emit_scratch_field(launch *l, int64_t start, int points, int components) {
  emitter *e = l->e;
  const int64_t row = (int64_t)points * e->machine.real_bytes, offset = start * l->elements * e->machine.real_bytes;
  const int64_t end = offset + row * l->elements * components;
  block_field field = {.element_stride = row, row * l->elements};
  if (end <= shared_bytes_for_values(e->machine.gpu)) {
    l->shared_bytes = DG_MAX(l->shared_bytes, end);
    field.first = emit_offset(e, emit_shared_array(e, "shared_values", 0), offset);
  } else {
    l->overflow_bytes = DG_MAX(l->overflow_bytes, end);
    field.first = emit_offset(e, launch_argument(l, DG_PASS_OVERFLOW, 0), offset);
  }
  return field;
}

static bool is_written_by(MlirOperation chain, storage place) {
  EACH_OP (op, ir_body(chain))
    for (int r = 0; r < mlirOperationGetNumResults(op); r++) {
      const storage own = storage_of(ir_result(op, r));
      if (own.kind == place.kind && own.index == place.index) return true;
    }
  return false;
}

block_field emit_block_field(launch *l, MlirValue value) {
  const storage place = storage_of(value);
  const int points = point_count(l->chain, site_of(value), l->shape), components = components_of(value);
  if (place.kind == STORAGE_SCRATCH) return emit_scratch_field(l, place.index, points, components);
  const int64_t row = (int64_t)points * l->e->machine.real_bytes;
  const dg_slot_info slot = place.kind == STORAGE_PARAM
                                ? (dg_slot_info){DG_SLOT_ARGUMENT, (int32_t)place.index}
                                : (dg_slot_info){DG_SLOT_TEMPORARY, temporary_index(l->kernel, value)};
  return (block_field){block_entry(l, slot, row * components), row * components, row, !is_written_by(l->chain, place)};
}

MlirValue emit_point_address(launch *l, block_field field, spot at) {
  const MlirValue offset = emit_add(l->e, emit_scaled(l->e, at.element, field.element_stride),
                                    emit_scaled(l->e, at.point, l->e->machine.real_bytes));
  return emit_advance(l->e, field.first, offset, 1);
}

MlirValue emit_component(launch *l, block_field field, MlirValue address, int component) {
  return (field.is_constant ? emit_load_constant : emit_load)(l->e, l->e->real, address,
                                                              component * field.component_stride);
}
