// A launch's parameters, and where its fields and tables are.
#include "analysis/layouts.h"
#include "recurrence.h"
#include "to_gpu/launch.h"
#include "to_gpu/product.h"

MlirValue launch_argument(launch *l, dg_launch_argument_kind kind, int index) {
  for (int a = 0; a < l->arguments.count; a++)
    if (l->arguments.items[a].kind == (int)kind && l->arguments.items[a].index == index)
      return ir_argument(l->entry, a);
  PUSH(l->arguments, (dg_launch_argument){kind, index});
  const bool is_count = kind == DG_PASS_ITEM_COUNT || kind == DG_PASS_GROUP_SIZE;
  const MlirType type = kind == DG_PASS_UNIFORM ? ir_type("f64") : is_count ? ir_type("i64") : data_pointer_type(l->e);
  return mlirBlockAddArgument(l->entry, type, mlirOperationGetLocation(l->chain));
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
  block_field field = {.element_stride = row, row * l->elements, .point_stride = e->machine.real_bytes};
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

static block_field emit_field_by_elements(launch *l, MlirValue value) {
  const storage place = storage_of(value);
  const int points = point_count(l->chain, site_of(value), l->shape), components = components_of(value);
  if (place.kind == STORAGE_SCRATCH) return emit_scratch_field(l, place.index, points, components);
  const int64_t row = (int64_t)points * l->e->machine.real_bytes;
  const dg_slot_info slot = whole_field_slot(l->kernel, value);
  return (block_field){block_entry(l, slot, row * components), row * components, row, !is_written_by(l->chain, place),
                       l->e->machine.real_bytes};
}

// On levels the same stretch of memory is [level][component][column]: all the block's columns, or a tile of them.
block_field emit_block_field(launch *l, MlirValue value) {
  if (is_spread(value)) return emit_factor_field(l, ir_operand(ir_definer(value), 0));
  block_field field = emit_field_by_elements(l, value);
  if (!level_count(l->chain, site_of(value)) || is_plain(value)) return field;
  const bool is_tiled = storage_of(value).kind != STORAGE_SCRATCH && l->elements > DG_COLUMNS_IN_A_TILE;
  field.element_stride = l->e->machine.real_bytes;
  field.component_stride = field.element_stride * (is_tiled ? DG_COLUMNS_IN_A_TILE : l->elements);
  field.point_stride = field.component_stride * components_of(value);
  field.tile_stride = is_tiled ? field.component_stride * reals_per_item(value) : 0;
  return field;
}

MlirValue emit_point_address(launch *l, block_field field, spot at) {
  if (field.tile_stride) {
    field.first = emit_advance(l->e, field.first, emit_divide(l, at.element, DG_COLUMNS_IN_A_TILE), field.tile_stride);
    at.element = emit_modulo(l, at.element, DG_COLUMNS_IN_A_TILE);
  }
  const MlirValue offset = emit_add(l->e, emit_scaled(l->e, at.element, field.element_stride),
                                    emit_scaled(l->e, at.point, field.point_stride));
  return emit_advance(l->e, field.first, offset, 1);
}

MlirValue emit_component(launch *l, block_field field, MlirValue address, int component) {
  return (field.is_constant ? emit_load_constant : emit_load)(l->e, l->e->real, address,
                                                              component * field.component_stride);
}
