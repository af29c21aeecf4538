#include "to_gpu/product.h"

#include "lowering/product.h"
#include "lowering/reductions.h"

#define LOAD_PLACE(e, type, place, member) emit_load_constant(e, ir_type(type), place, offsetof(dg_block_place, member))

static MlirValue emit_place(launch *l, dg_slot_info slot) {
  return emit_advance(l->e, launch_slot(l, slot), l->place, sizeof(dg_block_place));
}

void begin_group(launch *l) {
  emitter *e = l->e;
  const MlirValue size = launch_argument(l, DG_PASS_GROUP_SIZE, 0), zero = emit_int64(e, 0), none = emit_int64(e, -1),
                  first = emit_on_integers(e, "arith.muli", l->run, size);
  const MlirValue turn = begin_strided_loop(e, zero, size, emit_int64(e, 1), NOTHING);
  keep_loop_as_written(e);
  l->place = emit_add(e, first, turn);
  l->run = emit_choice(e, emit_compare(e, IS_EQUAL, turn, zero), l->run, none); // only one can be a block's first
  const int product = domain_index(l->kernel->module, chain_domain(l->chain));
  const MlirValue place = emit_place(l, (dg_slot_info){DG_SLOT_FACTOR, l->chain_index, product});
  l->first_item = LOAD_PLACE(e, "i64", place, item);
  l->items = l->elements == 1 ? emit_integer(e, 1) : LOAD_PLACE(e, "i32", place, items);
}

block_field emit_factor_field(launch *l, MlirValue field) {
  const MlirValue own_first = l->first_item;
  l->first_item =
      LOAD_PLACE(l->e, "i64", emit_place(l, factor_slot(l->kernel, l->chain_index, space_of(l->chain, field))), item);
  block_field found = emit_block_field(l, field);
  l->first_item = own_first;
  if (!varies_within_block(l->chain, field)) found.element_stride = 0;
  return found;
}

static block_field cells_from(const launch *l, MlirValue first, int components) {
  const int real_bytes = l->e->machine.real_bytes;
  return (block_field){first, (int64_t)components * real_bytes, real_bytes, true, real_bytes};
}

block_field emit_axis_field(launch *l, MlirOperation axis) {
  const MlirValue item =
      LOAD_PLACE(l->e, "i64", emit_place(l, factor_slot(l->kernel, l->chain_index, set_along(axis))), item);
  block_field found = cells_from(l, launch_slot(l, axis_slot(l->kernel, axis)), DG_AXIS_COMPONENTS);
  found.first = emit_advance(l->e, found.first, item, found.element_stride);
  if (!is_along_rows(axis)) found.element_stride = 0;
  return found;
}

// Along a row, only the element at one end reads beyond the run.
block_field emit_shifted_field(launch *l, MlirOperation shift) {
  emitter *e = l->e;
  const MlirValue entry =
      emit_advance(e, launch_slot(l, shift_slot(l->kernel, l->chain_index, shift)), l->place, sizeof(void *));
  block_field found =
      cells_from(l, emit_load_constant(e, data_pointer_type(e), entry, 0), components_of(ir_result(shift, 0)));
  if (!is_along_rows(shift)) return found;
  const MlirValue next = emit_add(e, l->at.element, emit_integer(e, shifts_up(shift) ? 1 : -1));
  const MlirValue within = emit_advance(e, emit_block_field(l, ir_operand(shift, 0)).first, next, found.element_stride);
  found.first = emit_choice(e, emit_compare(e, IS_BELOW, next, l->items), within, found.first);
  found.element_stride = 0;
  return found;
}

// `real` counts through an item's points, component after component.
static MlirValue address_of_real(launch *l, block_field field, int points, MlirValue element, MlirValue real) {
  return emit_advance(l->e, emit_point_address(l, field, (spot){element, emit_modulo(l->e, real, points)}),
                      emit_divide(l->e, real, points), field.component_stride);
}

// The result of a collapse, and for a sum the carries, which are laid out as it is.
typedef struct {
  block_field totals, carries;
  MlirValue is_first, is_last; // of the group's runs
} tallies;

static tallies open_tallies(launch *l, MlirOperation collapse) {
  emitter *e = l->e;
  const MlirValue result = ir_operand(collapse, 0),
                  place = emit_place(l, factor_slot(l->kernel, l->chain_index, space_of(l->chain, result)));
  tallies found = {emit_factor_field(l, result)};
  found.is_first = emit_compare(e, IS_EQUAL, LOAD_PLACE(e, "i64", place, turn), emit_int64(e, 0));
  found.is_last = emit_compare(e, IS_NOT_EQUAL, LOAD_PLACE(e, "i32", place, is_last), emit_integer(e, 0));
  if (reduce_kind_of(collapse) != REDUCE_SUM) return found;
  const dg_slot_info carries = {DG_SLOT_CARRIES, space_index(l->kernel->module, site_of(result)),
                                slot_index(l->kernel, whole_field_slot(l->kernel, result)), components_of(result)};
  found.carries = found.totals;
  found.carries.first = emit_advance(e, launch_slot(l, carries), LOAD_PLACE(e, "i64", place, item),
                                     reals_per_item(result) * e->machine.real_bytes);
  return found;
}

// A total always falls to the same thread, which starts it in the group's first run and adds to it in the others.
static void add_to_total(launch *l, MlirOperation collapse, const tallies *onto, spot real, MlirValue own) {
  emitter *e = l->e;
  const int points = most_points(collapse, site_of(ir_operand(collapse, 0)));
  tally kept = {address_of_real(l, onto->totals, points, real.element, real.point)};
  if (onto->carries.first.ptr) kept.carry = address_of_real(l, onto->carries, points, real.element, real.point);
  const tally so_far = emit_kept_tally_with(e, collapse, kept, onto->is_first, own);
  emit_store(e, so_far.total, kept.total, 0);
  if (!kept.carry.ptr) return;
  begin_if(e, onto->is_last, NO_TYPES);
  begin_else(e, NOTHING);
  emit_store(e, so_far.carry, kept.carry, 0);
  end_void_region(e);
}

static MlirValue emit_real_of(launch *l, MlirOperation collapse, MlirValue element, MlirValue real) {
  const int points = most_points(collapse, site_of(ir_operand(collapse, 0)));
  return emit_folded(l, collapse, (spot){element, emit_modulo(l->e, real, points)}, emit_divide(l->e, real, points));
}

static void collapse_item_by_item(launch *l, MlirOperation collapse, const tallies *onto) {
  const MlirValue result = ir_operand(collapse, 0);
  const spot real = begin_points(l, (int)reals_per_item(result), NOTHING);
  add_to_total(l, collapse, onto, real, emit_real_of(l, collapse, real.element, real.point));
  end_void_region(l->e);
}

// Each total gets a team of lanes, which stride over the elements.
static void collapse_across_items(launch *l, MlirOperation collapse, const tallies *onto) {
  emitter *e = l->e;
  const MlirValue result = ir_operand(collapse, 0), zero = emit_integer(e, 0);
  const int totals = (int)reals_per_item(result);
  int team = 1;
  while (2 * team <= DG_MIN(WARP, l->elements / 2) && 2 * team * totals <= l->threads) team *= 2;

  const MlirValue end = emit_integer(e, dg_ceil_div((int64_t)totals * team, WARP) * WARP);
  const MlirValue index = begin_strided_loop(e, l->thread, end, emit_integer(e, l->threads), NOTHING);
  limit_unrolling(e, 1);
  const MlirValue real = emit_divide(l->e, index, team), member = emit_modulo(l->e, index, team);
  const MlirValue exists = emit_compare(e, IS_LESS, real, emit_integer(e, totals));
  const folding element =
      begin_folding(e, collapse, member, emit_choice(e, exists, l->items, zero), team, l->elements / team);
  const MlirValue own =
      reduce_lanes(e, collapse, end_folding(e, element, emit_real_of(l, collapse, element.index, real)), team);
  begin_if(e, emit_on_integers(e, "arith.andi", exists, emit_compare(e, IS_EQUAL, member, zero)), NO_TYPES);
  add_to_total(l, collapse, onto, (spot){zero, real}, own);
  end_void_region(e);
  end_void_region(e);
}

void collapse_over_threads(launch *l, MlirOperation collapse) {
  const tallies onto = open_tallies(l, collapse);
  (varies_within_block(l->chain, ir_operand(collapse, 0)) ? collapse_item_by_item : collapse_across_items)(l, collapse,
                                                                                                           &onto);
}
