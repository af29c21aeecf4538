// Arithmetic on vectors of reals.
#include "lowering/emit.h"
#include "lowering/math_library.h"
#include "lowering/tables.h"

MlirValue emit_splat(emitter *e, MlirValue scalar) {
  return is_on_device(e) ? scalar : emit(e, "vector.broadcast", VALUES(scalar), e->vector);
}

MlirValue emit_from_double(emitter *e, MlirValue scalar) {
  return emit_splat(e,
                    e->machine.real_bytes == sizeof(float) ? emit(e, "arith.truncf", VALUES(scalar), e->real) : scalar);
}

MlirValue emit_constant(emitter *e, double value) {
  return emit_term(e, &(term){TERM_CONSTANT, .constant = value}, NULL);
}

MlirValue emit_lane(emitter *e, MlirValue vector, int lane) {
  const MlirAttribute position = mlirDenseI64ArrayGet(ir_context(), 1, (int64_t[]){lane});
  return ir_build_value(&e->at,
                        (op_spec){"vector.extract", VALUES(vector), TYPES(e->real), {{"static_position", position}}});
}

MlirValue emit_shuffle(emitter *e, MlirValue a, MlirValue b, const int64_t *picks) {
  const MlirAttribute mask = mlirDenseI64ArrayGet(ir_context(), e->machine.lanes, picks);
  return ir_build_value(&e->at, (op_spec){"vector.shuffle", VALUES(a, b), TYPES(e->vector), {{"mask", mask}}});
}

MlirValue emit_term(emitter *e, const term *t, const MlirValue *operands) {
  if (!is_in_loops(e) && t->kind == TERM_PICK) return emit_pick(e, t, (table_index){operands[0]}, e->uniforms);
  if (!is_in_loops(e) && needs_math_library(e, t->kind)) return emit_math_function(e, t->kind, operands);
  const MlirValue value = build_term(&e->at, t, operands, e->vector, e->mask);
  // Either zero will do for the least or greatest of 0 and -0, as it does for C's fmin and fmax.
  const char *freedom = t->kind == TERM_MIN || t->kind == TERM_MAX   ? "#arith.fastmath<nsz>"
                        : t->kind >= TERM_NEG && t->kind <= TERM_MUL ? "#arith.fastmath<contract>"
                                                                     : NULL;
  if (freedom) ir_set(ir_definer(value), "fastmath", ir_attribute(freedom));
  return value;
}

MlirValue emit_binary(emitter *e, term_kind kind, MlirValue a, MlirValue b) {
  return emit_term(e, &(term){kind}, (MlirValue[]){a, b});
}

MlirValue emit_multiply_add(emitter *e, MlirValue a, MlirValue b, MlirValue sum) {
  return emit_binary(e, TERM_ADD, emit_binary(e, TERM_MUL, a, b), sum);
}

MlirValue emit_any_lane(emitter *e, MlirValue condition) {
  if (is_on_device(e)) return condition;
  return ir_build_value(&e->at, (op_spec){"vector.reduction",
                                          VALUES(condition),
                                          TYPES(ir_type("i1")),
                                          {{"kind", ir_attribute("#vector.kind<or>")}}});
}

MlirValue emit_seldom_any(emitter *e, MlirValue condition) {
  if (is_on_device(e)) return condition;
  const MlirType truth = ir_type("i1");
  const MlirValue any = emit_any_lane(e, condition),
                  no = build_term(&e->at, &(term){TERM_CONSTANT, .is_truth = true}, NULL, VOID, truth);
  return emit(e, "llvm.intr.expect", VALUES(any, no), truth);
}

MlirValue emit_lane_bits(emitter *e, MlirValue condition) {
  const MlirValue bits = emit(e, "llvm.bitcast", VALUES(condition), mlirIntegerTypeGet(ir_context(), e->machine.lanes));
  return emit(e, "arith.extui", VALUES(bits), e->integer);
}

MlirValue emit_borrowed(emitter *e, MlirValue value, MlirValue condition) {
  const MlirValue lane = emit(e, "math.cttz", VALUES(emit_lane_bits(e, condition)), e->integer);
  return emit_choice(e, condition, value, emit_splat(e, emit(e, "llvm.extractelement", VALUES(value, lane), e->real)));
}

// Reals as integers ---------------------------------------------------------------------------------------------------

static MlirValue emit_bit_pattern(emitter *e, MlirType type, int64_t constant) {
  const MlirAttribute value =
      is_on_device(e)
          ? mlirIntegerAttrGet(type, constant)
          : mlirDenseElementsAttrSplatGet(type, mlirIntegerAttrGet(mlirShapedTypeGetElementType(type), constant));
  return ir_build_value(&e->at, (op_spec){"arith.constant", .results = TYPES(type), .attributes = {{"value", value}}});
}

MlirValue emit_on_bits(emitter *e, const char *name, MlirValue bits, int64_t constant) {
  const MlirType type = mlirValueGetType(bits);
  return emit(e, name, VALUES(bits, emit_bit_pattern(e, type, constant)), type);
}

MlirValue emit_bits_of(emitter *e, MlirValue value) {
  const MlirType bits = mlirIntegerTypeGet(ir_context(), 8 * e->machine.real_bytes);
  return emit(e, "arith.bitcast", VALUES(value),
              is_on_device(e) ? bits : mlirVectorTypeGet(1, (int64_t[]){e->machine.lanes}, bits));
}

MlirValue emit_compare_bits(emitter *e, comparison how, MlirValue bits, int64_t constant) {
  const MlirValue other = emit_bit_pattern(e, mlirValueGetType(bits), constant);
  return ir_build_value(&e->at,
                        (op_spec){"arith.cmpi", VALUES(bits, other), TYPES(e->mask), {{"predicate", ir_integer(how)}}});
}
