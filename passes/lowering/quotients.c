// Several quotients from one reciprocal, each correctly rounded. With r = 1 / b and q = a r, the residual a - b q is
// exact in a fused multiply-add, and q + (a - b q) r rounds as a / b does (Markstein). That holds while nothing
// overflows or underflows, so a vector with a zero, or any number that is not moderate, goes to the divider instead.
#include "lowering/emit.h"

static MlirValue emit_bit_pattern(emitter *e, MlirType type, int64_t constant) {
  const MlirAttribute value =
      is_on_device(e)
          ? mlirIntegerAttrGet(type, constant)
          : mlirDenseElementsAttrSplatGet(type, mlirIntegerAttrGet(mlirShapedTypeGetElementType(type), constant));
  return ir_build_value(&e->at, (op_spec){"arith.constant", .results = TYPES(type), .attributes = {{"value", value}}});
}

static MlirValue emit_on_bits(emitter *e, const char *name, MlirValue bits, int64_t constant) {
  const MlirType type = mlirValueGetType(bits);
  return emit(e, name, VALUES(bits, emit_bit_pattern(e, type, constant)), type);
}

// The highest bit of the exponent, which is set in what follows if a number is not moderate.
static int64_t alarm_of(const emitter *e) { return INT64_C(1) << (8 * e->machine.real_bytes - 2); }

static MlirValue bits_of(emitter *e, MlirValue value) {
  const MlirType bits = mlirIntegerTypeGet(ir_context(), 8 * e->machine.real_bytes);
  return emit(e, "arith.bitcast", VALUES(value),
              is_on_device(e) ? bits : mlirVectorTypeGet(1, (int64_t[]){e->machine.lanes}, bits));
}

// A numerator's exponent must be in the middle half of the range.
static MlirValue check_numerator(emitter *e, MlirValue value) {
  return emit_on_bits(e, "arith.subi", bits_of(e, value), alarm_of(e) / 2);
}

// A divisor's must be in the middle quarter.
static MlirValue check_divisor(emitter *e, MlirValue value) {
  const MlirValue shifted = emit_on_bits(e, "arith.subi", bits_of(e, value), alarm_of(e) / 4 * 3);
  return emit(e, "arith.ori", VALUES(shifted, emit_on_bits(e, "arith.shli", shifted, 1)), mlirValueGetType(shifted));
}

static MlirValue is_alarmed_in_any_lane(emitter *e, MlirValue checks) {
  const MlirValue alarms = emit_on_bits(e, "arith.andi", checks, alarm_of(e));
  const MlirValue lanes =
      ir_build_value(&e->at, (op_spec){"arith.cmpi",
                                       VALUES(alarms, emit_bit_pattern(e, mlirValueGetType(checks), 0)),
                                       TYPES(e->mask),
                                       {{"predicate", ir_integer(IS_NOT_EQUAL)}}});
  if (is_on_device(e)) return lanes;
  const MlirType truth = ir_type("i1");
  const MlirValue any = emit_any_lane(e, lanes);
  const MlirValue no = build_term(&e->at, &(term){TERM_CONSTANT, .is_truth = true}, NULL, VOID, truth);
  return emit(e, "llvm.intr.expect", VALUES(any, no), truth);
}

static MlirValue emit_fused(emitter *e, MlirValue a, MlirValue b, MlirValue c) {
  return emit_term(e, &(term){TERM_FMA}, (MlirValue[]){a, b, c});
}

value_list emit_quotients(emitter *e, value_list numerators, MlirValue divisor, MlirValue reciprocal) {
  MlirValue checks = check_divisor(e, divisor);
  EACH (a, numerators) checks = emit(e, "arith.ori", VALUES(checks, check_numerator(e, *a)), mlirValueGetType(checks));
  begin_if(e, is_alarmed_in_any_lane(e, checks), ir_types_of(numerators));
  value_list divided = {0}, corrected = {0};
  EACH (a, numerators) PUSH(divided, emit_binary(e, TERM_DIV, *a, divisor));
  begin_else(e, divided);
  const MlirValue opposite = emit_term(e, &(term){TERM_NEG}, &divisor);
  EACH (a, numerators) {
    const MlirValue rough = emit_binary(e, TERM_MUL, *a, reciprocal);
    PUSH(corrected, emit_fused(e, emit_fused(e, opposite, rough, *a), reciprocal, rough));
  }
  return end_region(e, corrected);
}
