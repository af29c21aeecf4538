// An entry of a table for each lane. Whatever its index, a lane loads from within the table.
#include "lowering/tables.h"

#include <math.h>

enum { MOST_INDEX_SHIFT = 3, DEEPEST_LOOK = 5 };

// What is known of an index -------------------------------------------------------------------------------------------

static term_kind kind_of_definer(MlirValue value) {
  return ir_definer(value).ptr ? term_kind_of(ir_definer(value)) : TERM_INPUT;
}

static double constant_or_nan(MlirValue value) {
  return kind_of_definer(value) == TERM_CONSTANT ? mlirFloatAttrGetValueDouble(ir_get(ir_definer(value), "value"))
                                                 : NAN;
}

// Unless it is infinite or NaN.
static bool is_whole(MlirValue value, int depth) {
  const term_kind kind = depth ? kind_of_definer(value) : TERM_INPUT;
  if (kind == TERM_CONSTANT) return constant_or_nan(value) == floor(constant_or_nan(value));
  if (kind >= TERM_FLOOR && kind <= TERM_ROUND) return true;
  bool holds = (kind >= TERM_NEG && kind <= TERM_MAX && kind != TERM_DIV) || kind == TERM_ABS || kind == TERM_SELECT;
  for (int i = kind == TERM_SELECT; holds && i < term_infos[kind].arity; i++)
    holds = is_whole(ir_operand(ir_definer(value), i), depth - 1);
  return holds;
}

// A sum has its constant first.
table_index index_of_pick(MlirOperation pick) {
  const MlirValue index = ir_operand(pick, 0);
  if (!is_whole(index, DEEPEST_LOOK)) return (table_index){index};
  const term_kind kind = kind_of_definer(index);
  const double shift = kind == TERM_ADD   ? constant_or_nan(ir_operand(ir_definer(index), 0))
                       : kind == TERM_SUB ? -constant_or_nan(ir_operand(ir_definer(index), 1))
                                          : NAN;
  return fabs(shift) <= MOST_INDEX_SHIFT
             ? (table_index){index, ir_operand(ir_definer(index), kind == TERM_ADD), (int)shift}
             : (table_index){index, index};
}

// Loading -------------------------------------------------------------------------------------------------------------

static MlirValue emit_condition(emitter *e, term_kind kind, MlirValue a, MlirValue b) {
  return emit_term(e, &(term){kind, .is_truth = true}, (MlirValue[]){a, b});
}

static MlirValue emit_is_whole(emitter *e, MlirValue index) {
  return emit_condition(e, TERM_EQUAL, index, emit_term(e, &(term){TERM_FLOOR}, &index));
}

static MlirType in_each_lane(const emitter *e, MlirType scalar) {
  return is_on_device(e) ? scalar : mlirVectorTypeGet(1, (int64_t[]){e->machine.lanes}, scalar);
}

// The entries at start + rows * stride. There is a whole number in each lane of `rows`.
typedef struct {
  MlirValue start, rows;
  MlirType entry;
  int bytes, stride;
} scattered;

// The rows leave the vector two at a time, since each such move is slow.
static MlirValue emit_lane_loads(emitter *e, scattered from) {
  const MlirType two_in_each = mlirVectorTypeGet(1, (int64_t[]){e->machine.lanes / 2}, e->integer);
  const MlirValue pairs = emit(e, "llvm.bitcast", VALUES(from.rows), two_in_each), half = emit_integer(e, 32);
  value_list lanes = {0};
  for (int lane = 0; lane < e->machine.lanes; lane++) {
    const MlirValue pair = emit(e, "llvm.extractelement", VALUES(pairs, emit_integer(e, lane / 2)), e->integer);
    const MlirValue row =
        emit_on_integers(e, "arith.shrsi", lane % 2 ? pair : emit_on_integers(e, "arith.shli", pair, half), half);
    PUSH(lanes, emit_load(e, from.entry, emit_advance(e, from.start, row, (int64_t)from.stride * from.bytes), 0));
  }
  return emit(e, "vector.from_elements", lanes, in_each_lane(e, from.entry));
}

static MlirValue emit_gather(emitter *e, scattered from) {
  const MlirValue places = from.stride == 1 ? from.rows : emit_on_bits(e, "arith.muli", from.rows, from.stride);
  const MlirValue addresses = ir_build_value(
      &e->at, (op_spec){"llvm.getelementptr",
                        VALUES(from.start, places),
                        TYPES(in_each_lane(e, pointer_type())),
                        {{"rawConstantIndices", mlirDenseI32ArrayGet(ir_context(), 1, (int32_t[]){INT32_MIN})},
                         {"elem_type", mlirTypeAttrGet(from.entry)}}});
  const MlirValue all = emit_term(e, &(term){TERM_CONSTANT, .is_truth = true, .constant = 1}, NULL);
  return ir_build_value(&e->at, (op_spec){"llvm.intr.masked.gather",
                                          VALUES(addresses, all),
                                          TYPES(in_each_lane(e, from.entry)),
                                          {{"alignment", mlirIntegerAttrGet(ir_type("i32"), from.bytes)}}});
}

static MlirValue emit_entries(emitter *e, scattered from) {
  from.rows = emit(e, "arith.fptosi", VALUES(from.rows), in_each_lane(e, ir_type("i32")));
  if (!is_on_device(e)) return (e->machine.gathers ? emit_gather : emit_lane_loads)(e, from);
  return emit_load_constant(e, from.entry, emit_advance(e, from.start, from.rows, (int64_t)from.stride * from.bytes),
                            0);
}

// Picking -------------------------------------------------------------------------------------------------------------

// A lane whose index is no good loads the first row, and then drops it. Parameters are doubles in either precision.
static MlirValue emit_checked_pick(emitter *e, const term *pick, table_index index, MlirValue parameters) {
  const table_rows *rows = pick->rows;
  const int bytes = rows->values.ptr ? e->machine.real_bytes : (int)sizeof(double);
  const MlirValue zero = emit_constant(e, 0), start = rows->values.ptr ? emit_table_of(e, rows->values, 0) : parameters;
  MlirValue is_good = emit_condition(e, TERM_LESS_EQUAL, zero, index.value);
  is_good =
      emit_condition(e, TERM_AND, is_good, emit_condition(e, TERM_LESS, index.value, emit_constant(e, rows->count)));
  if (!index.whole.ptr) is_good = emit_condition(e, TERM_AND, is_good, emit_is_whole(e, index.value));
  const MlirValue first = emit_offset(e, start, (int64_t)pick->component * bytes);
  MlirValue entries = emit_entries(e, (scattered){first, emit_choice(e, is_good, index.value, zero),
                                                  rows->values.ptr ? e->real : ir_type("f64"), bytes, rows->stride});
  if (bytes > e->machine.real_bytes) entries = emit(e, "arith.truncf", VALUES(entries), e->vector);
  return emit_choice(e, is_good, entries, emit_constant(e, NAN));
}

// With rows of NaN round the table, an index need only be clamped. Then i and i + 1 differ just in the last offset of
// their addresses, and share all the rest.
static MlirValue emit_clamped_pick(emitter *e, const term *pick, table_index index) {
  const table_rows *rows = pick->rows;
  const int bytes = e->machine.real_bytes, margin = 2 * MOST_INDEX_SHIFT + 1;
  const MlirValue lowest = emit_constant(e, -1 - MOST_INDEX_SHIFT),
                  highest = emit_constant(e, rows->count + MOST_INDEX_SHIFT);
  MlirValue row = index.whole.ptr ? index.whole : emit_choice(e, emit_is_whole(e, index.value), index.value, lowest);
  row = emit_choice(e, emit_condition(e, TERM_LESS, lowest, row), row, lowest);
  row = emit_choice(e, emit_condition(e, TERM_LESS, row, highest), row, highest);
  const MlirValue start = emit_table_of(e, rows->values, (int64_t)margin * rows->stride);
  const int64_t first = pick->component + (int64_t)(margin + index.shift) * rows->stride;
  return emit_entries(e, (scattered){emit_offset(e, start, first * bytes), row, e->real, bytes, rows->stride});
}

MlirValue emit_pick(emitter *e, const term *pick, table_index index, MlirValue parameters) {
  enum { WIDEST_WITH_MARGINS = 256 };
  const table_rows *rows = pick->rows;
  const bool spans_table =
      rows->values.ptr && (int64_t)rows->count * rows->stride == mlirDenseArrayGetNumElements(rows->values);
  return spans_table && rows->stride <= WIDEST_WITH_MARGINS ? emit_clamped_pick(e, pick, index)
                                                            : emit_checked_pick(e, pick, index, parameters);
}
