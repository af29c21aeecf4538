// Several quotients from one reciprocal, each correctly rounded. With r = 1 / b and q = a r, the residual a - b q is
// exact in a fused multiply-add, and q + (a - b q) r rounds as a / b does (Markstein). That holds while nothing
// overflows or underflows, so a vector with a zero, or any number that is not moderate, goes to the divider instead.
#include "lowering/emit.h"

// The highest bit of the exponent, which is set in what follows if a number is not moderate.
static int64_t alarm_of(const emitter *e) { return INT64_C(1) << (8 * e->machine.real_bytes - 2); }

// A numerator's exponent must be in the middle half of the range.
static MlirValue check_numerator(emitter *e, MlirValue value) {
  return emit_on_bits(e, "arith.subi", emit_bits_of(e, value), alarm_of(e) / 2);
}

// A divisor's must be in the middle quarter.
static MlirValue check_divisor(emitter *e, MlirValue value) {
  const MlirValue shifted = emit_on_bits(e, "arith.subi", emit_bits_of(e, value), alarm_of(e) / 4 * 3);
  return emit(e, "arith.ori", VALUES(shifted, emit_on_bits(e, "arith.shli", shifted, 1)), mlirValueGetType(shifted));
}

static MlirValue emit_fused(emitter *e, MlirValue a, MlirValue b, MlirValue c) {
  return emit_term(e, &(term){TERM_FMA}, (MlirValue[]){a, b, c});
}

value_list emit_quotients(emitter *e, value_list numerators, MlirValue divisor, MlirValue reciprocal) {
  MlirValue checks = check_divisor(e, divisor);
  EACH (a, numerators) checks = emit(e, "arith.ori", VALUES(checks, check_numerator(e, *a)), mlirValueGetType(checks));
  const MlirValue alarms = emit_compare_bits(e, IS_NOT_EQUAL, emit_on_bits(e, "arith.andi", checks, alarm_of(e)), 0);
  begin_if(e, emit_seldom_any(e, alarms), ir_types_of(numerators));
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
