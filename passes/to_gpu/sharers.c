// dg.continuous in a thread, which goes through the elements that have its point.
#include "lowering/sharers.h"

#include "stacks.h"
#include "to_gpu/launch.h"

// So many components go through the loop together, and share its addresses.
enum { COMPONENTS_AT_ONCE = 8 };

// A point's first component, and the bytes to each next.
typedef struct {
  MlirValue address, stride;
  bool is_stacked;
} source;

static MlirValue load_item(emitter *e, MlirType type, MlirValue sharers, size_t member, MlirValue index,
                           int64_t bytes) {
  const MlirValue array = emit_load_constant(e, data_pointer_type(e), sharers, (int64_t)member);
  return emit_load_constant(e, type, emit_advance(e, array, index, bytes), 0);
}

static source find_sharer(launch *l, MlirValue sharers, MlirValue entry, source own) {
  emitter *e = l->e;
  own.address = load_item(e, data_pointer_type(e), sharers, offsetof(dg_pack_sharers, values), entry, sizeof(void *));
  if (own.is_stacked)
    own.address =
        emit_on_level(l, own.address,
                      load_item(e, ir_type("i64"), sharers, offsetof(dg_pack_sharers, levels), entry, sizeof(int64_t)));
  if (__builtin_popcount(find_space(l->chain, chain_domain(l->chain))->shapes) > 1 || own.is_stacked)
    own.stride = load_item(e, e->integer, sharers, offsetof(dg_pack_sharers, strides), entry, sizeof(int32_t));
  return own;
}

static value_list load_components(emitter *e, source from, MlirValue first, int count) {
  const MlirValue start = emit_advance(e, from.address, emit_on_integers(e, "arith.muli", first, from.stride), 1);
  value_list values = {0};
  for (int c = 0; c < count; c++)
    PUSH(values, emit_load_constant(e, e->real, emit_advance(e, start, from.stride, c), 0));
  return values;
}

// A point that is not shared starts from its own value, and has no turn of the loop.
static value_list combine(launch *l, MlirOperation view, MlirValue first_component, int count) {
  emitter *e = l->e;
  const MlirValue one = emit_integer(e, 1), table = launch_slot(l, sharers_slot(l->kernel, view));
  const MlirValue sharers = emit_advance(e, emit_advance(e, table, l->first_item, sizeof(dg_pack_sharers)),
                                         l->at.element, sizeof(dg_pack_sharers));
  const size_t starts = offsetof(dg_pack_sharers, starts);
  const MlirValue first = load_item(e, e->integer, sharers, starts, l->at.point, sizeof(int32_t)),
                  end = load_item(e, e->integer, sharers, starts, emit_add(e, l->at.point, one), sizeof(int32_t));
  const block_field field = emit_block_field(l, ir_operand(view, 0));
  const source own = {emit_point_address(l, field, l->at), emit_integer(e, field.component_stride),
                      height_of(ir_operand(view, 0))},
               listed = find_sharer(l, sharers, first, own);
  const MlirValue is_alone = emit_compare(e, IS_EQUAL, first, end);
  const source start = {emit_choice(e, is_alone, own.address, listed.address),
                        emit_choice(e, is_alone, own.stride, listed.stride)};

  const MlirValue entry =
      begin_strided_loop(e, emit_add(e, first, one), end, one, load_components(e, start, first_component, count));
  keep_loop_as_written(e);
  const value_list results = carried_values(e),
                   values = load_components(e, find_sharer(l, sharers, entry, own), first_component, count);
  const MlirValue share = emit_share(e, view, sharers, entry);
  for (int c = 0; c < count; c++)
    results.items[c] = emit_with_sharer(e, view, results.items[c], values.items[c], share);
  return end_region(e, results);
}

MlirValue continuous_in_thread(launch *l, MlirOperation view, subscript component) {
  emitter *e = l->e;
  if (component.variable.ptr)
    return combine(l, view, emit_add(e, mapped(&l->map, component.variable), emit_integer(e, component.offset)), 1)
        .items[0];
  if (!recall(&l->map, (memory_key){{view.ptr, boxed(component.offset)}})->ptr) {
    const int first = (int)component.offset / COMPONENTS_AT_ONCE * COMPONENTS_AT_ONCE;
    const value_list values =
        combine(l, view, emit_integer(e, first), DG_MIN(COMPONENTS_AT_ONCE, components_of(ir_result(view, 0)) - first));
    for (int c = 0; c < values.count; c++)
      *recall(&l->map, (memory_key){{view.ptr, boxed(first + c)}}) = values.items[c];
  }
  return *recall(&l->map, (memory_key){{view.ptr, boxed(component.offset)}});
}
