#include "caller.h"

#include <assert.h>

#include "glue.h"
#include "support/text.h"

const char *obstacle_to_plain(MlirOperation inside, site at) {
  if (at.faces) return "the points of faces have no promised count or order";
  const space_info *space = find_space(inside, at.space);
  if (__builtin_popcount(space->shapes) == 1) return NULL;
  return format("the mesh %s has more than one shape", space->domain->name);
}

MlirValue build_conversion(const builder *at, op_kind kind, MlirValue field) {
  assert(is_conversion(kind));
  return ir_build_value(at, (op_spec){op_name(kind), VALUES(field), TYPES(mlirValueGetType(field))});
}

MlirOperation build_extern(const builder *at, const char *name, parameter_list parameters) {
  string_list modes = {0}, names = {0};
  attribute_list types = {0};
  EACH (each, parameters) {
    PUSH(modes, parameter_modes[each->mode]);
    PUSH(names, each->name);
    PUSH(types, mlirTypeAttrGet(each->type));
  }
  return ir_build(at, (op_spec){op_name(OP_EXTERN), .attributes = {{"sym_name", ir_string(name)},
                                                                   {"modes", ir_strings(modes)},
                                                                   {"names", ir_strings(names)},
                                                                   {"types", ir_array(types)}}});
}

parameter_list extern_parameters(MlirOperation function) {
  const string_list modes = ir_as_strings(ir_get(function, "modes")), names = ir_as_strings(ir_get(function, "names"));
  const attribute_list types = ir_as_array(ir_get(function, "types"));
  parameter_list parameters = {0};
  for (int i = 0; i < modes.count && i < names.count && i < types.count; i++) {
    parameter next = {names.items[i], find_word(modes.items[i], parameter_modes, MODE_COUNT),
                      mlirTypeAttrGetValue(types.items[i])};
    next.is_plain = site_of_type(next.type).space;
    PUSH(parameters, next);
  }
  return parameters;
}

op_list module_externs(MlirOperation module) {
  op_list functions = {0};
  EACH_OP (op, ir_body(module))
    if (kind_of(op) == OP_EXTERN && !ir_get(op, "gemm").ptr) PUSH(functions, op);
  return functions;
}

MlirOperation build_gemm(const builder *at, const char *name, dg_matrix matrix, site from, site onto) {
  parameter both[] = {{"x", MODE_IN, field_type(from, 1)}, {"y", MODE_OUT, field_type(onto, 1)}};
  const MlirOperation function = build_extern(at, name, (parameter_list){both, 2});
  ir_set(function, "gemm", dense_attribute(matrix));
  return function;
}

dg_matrix gemm_matrix_of(MlirOperation function) { return dense_matrix(ir_get(function, "gemm")); }

bool is_scalar_field_of(MlirOperation inside, MlirType type, int64_t points) {
  const site at = site_of_type(type);
  if (!at.space || !mlirTypeEqual(type, field_type(at, 1))) return false;
  return point_count(inside, at, __builtin_ctz(find_space(inside, at.space)->shapes)) == points;
}

MlirOperation build_extern_call(const builder *at, MlirOperation function, value_list inputs, MlirOperation previous) {
  op_spec call = {op_name(OP_CALL), .attributes = {{"callee", ir_symbol(symbol_name(function))}}};
  EACH (input, inputs) PUSH(call.operands, *input);
  if (previous.ptr) PUSH(call.operands, ir_result(previous, (int)mlirOperationGetNumResults(previous) - 1));
  EACH (each, extern_parameters(function))
    if (is_written(each->mode)) PUSH(call.results, each->type);
  PUSH(call.results, field_type((site){0}, 1));
  return ir_build(at, call);
}

MlirOperation callee_of(MlirOperation call) { return find_symbol(call, ir_as_string(ir_get(call, "callee"))); }

value_list call_arguments(MlirOperation call) {
  value_list arguments = {0};
  int operands = 0, results = 0;
  EACH (each, extern_parameters(callee_of(call)))
    PUSH(arguments, is_written(each->mode) ? ir_result(call, results++) : ir_operand(call, operands++));
  return arguments;
}
