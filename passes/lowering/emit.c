// Integers, memory and control flow. The arithmetic on reals is in arithmetic.c.
#include "lowering/emit.h"

#include <mlir-c/Dialect/LLVM.h>
#include <string.h>

#include "support/text.h"

MlirType pointer_type(void) { return ir_type("!llvm.ptr"); }

bool is_shared_pointer(MlirValue pointer) { return mlirLLVMPointerTypeGetAddressSpace(mlirValueGetType(pointer)) == 3; }

static bool is_on_device(const emitter *e) { return e->machine.lanes == 1; }

// On a GPU, a pointer says that it is into global memory.
static MlirType data_pointer_type(const emitter *e) {
  return is_on_device(e) ? ir_type("!llvm.ptr<1>") : pointer_type();
}

emitter create_emitter(MlirOperation module, target machine) {
  const char *real = real_name(&machine);
  emitter e = {ir_at_end(ir_body(module), mlirOperationGetLocation(module)), module, machine, ir_type(real)};
  e.vector = is_on_device(&e) ? e.real : ir_type(format("vector<%dx%s>", machine.lanes, real));
  e.mask = ir_type(is_on_device(&e) ? "i1" : format("vector<%dxi1>", machine.lanes));
  e.integer = ir_type(is_on_device(&e) ? "i32" : "i64");
  return e;
}

MlirValue emit(emitter *e, const char *name, value_list operands, MlirType result) {
  return ir_build_value(&e->at, (op_spec){name, operands, TYPES(result)});
}

static MlirAttribute int32_array(const int32_t *values, int count) {
  return mlirDenseI32ArrayGet(ir_context(), count, values);
}

// Integers and addresses ----------------------------------------------------------------------------------------------

MlirValue emit_integer(emitter *e, int64_t value) {
  return ir_build_value(&e->at, (op_spec){"arith.constant", .results = TYPES(e->integer),
                                          .attributes = {{"value", mlirIntegerAttrGet(e->integer, value)}}});
}

MlirValue emit_on_integers(emitter *e, const char *name, MlirValue a, MlirValue b) {
  return emit(e, name, VALUES(a, b), mlirValueGetType(a));
}
MlirValue emit_add(emitter *e, MlirValue a, MlirValue b) { return emit_on_integers(e, "arith.addi", a, b); }

MlirValue emit_choice(emitter *e, MlirValue condition, MlirValue if_true, MlirValue if_false) {
  return emit(e, "arith.select", VALUES(condition, if_true, if_false), mlirValueGetType(if_true));
}

MlirValue emit_scaled(emitter *e, MlirValue a, int64_t factor) {
  if (factor == 1) return a;
  emitter like_a = *e;
  like_a.integer = mlirValueGetType(a);
  return emit_on_integers(e, "arith.muli", a, emit_integer(&like_a, factor));
}

MlirValue emit_compare(emitter *e, comparison how, MlirValue a, MlirValue b) {
  const MlirType result = mlirTypeIsAVector(mlirValueGetType(a)) ? e->mask : ir_type("i1");
  return ir_build_value(&e->at, (op_spec){"arith.cmpi", VALUES(a, b), TYPES(result), {{"predicate", ir_integer(how)}}});
}

// An index of INT32_MIN stands for the next operand.
static MlirValue element_pointer(emitter *e, value_list operands, int32_t index) {
  return ir_build_value(&e->at, (op_spec){"llvm.getelementptr",
                                          operands,
                                          TYPES(mlirValueGetType(operands.items[0])),
                                          {{"rawConstantIndices", int32_array(&index, 1)},
                                           {"elem_type", mlirTypeAttrGet(ir_type("i8"))}}});
}

MlirValue emit_advance(emitter *e, MlirValue pointer, MlirValue index, int64_t stride) {
  return stride ? element_pointer(e, VALUES(pointer, emit_scaled(e, index, stride)), INT32_MIN) : pointer;
}

MlirValue emit_offset(emitter *e, MlirValue pointer, int64_t offset) {
  const int64_t widest_constant = 1 << 28;
  if (offset >= widest_constant || offset <= -widest_constant)
    return emit_advance(e, pointer, emit_integer(e, offset), 1);
  return offset ? element_pointer(e, VALUES(pointer), (int32_t)offset) : pointer;
}

// Memory --------------------------------------------------------------------------------------------------------------

MlirValue emit_load(emitter *e, MlirType type, MlirValue pointer, int64_t offset) {
  return emit(e, "llvm.load", VALUES(emit_offset(e, pointer, offset)), type);
}

MlirValue emit_load_constant(emitter *e, MlirType type, MlirValue pointer, int64_t offset) {
  const MlirValue value = emit_load(e, type, pointer, offset);
  ir_set(ir_definer(value), "invariant", ir_flag(!is_shared_pointer(pointer))); // a copy there is written first
  return value;
}

MlirValue emit_load_pointer(emitter *e, MlirValue pointer, int64_t offset) {
  return emit_load(e, data_pointer_type(e), pointer, offset);
}
MlirValue emit_load_integer(emitter *e, MlirValue pointer, int64_t offset) {
  return emit_load(e, e->integer, pointer, offset);
}

MlirValue emit_load_int32(emitter *e, MlirValue pointer, int64_t offset) {
  const MlirValue value = emit_load(e, ir_type("i32"), pointer, offset);
  return is_on_device(e) ? value : emit(e, "arith.extsi", VALUES(value), e->integer);
}

MlirValue emit_load_vector(emitter *e, MlirValue pointer, int64_t index) {
  return emit_load(e, e->vector, pointer, index * vector_bytes(&e->machine));
}

MlirValue emit_load_splat(emitter *e, MlirValue pointer, int64_t index) {
  return emit_splat(e, emit_load(e, e->real, pointer, index * e->machine.real_bytes));
}

MlirOperation emit_store(emitter *e, MlirValue value, MlirValue pointer, int64_t offset) {
  return ir_build(&e->at, (op_spec){"llvm.store", VALUES(value, emit_offset(e, pointer, offset))});
}

MlirOperation emit_store_vector(emitter *e, MlirValue value, MlirValue pointer, int64_t index) {
  return emit_store(e, value, pointer, index * vector_bytes(&e->machine));
}

MlirValue emit_stack(emitter *e, int words) {
  return ir_build_value(&e->at, (op_spec){"llvm.alloca",
                                          VALUES(emit_integer(e, DG_MAX(words, 1))),
                                          TYPES(pointer_type()),
                                          {{"elem_type", mlirTypeAttrGet(e->integer)}}});
}

static MlirOperation define_global(emitter *e, const char *name, const char *element, int64_t count,
                                   MlirAttribute value) {
  const builder end = ir_at_end(ir_body(e->module), mlirOperationGetLocation(e->module));
  const MlirType type = ir_type(format("!llvm.array<%lld x %s>", (long long)count, element));
  return ir_build(&end, (op_spec){"llvm.mlir.global", .regions = 1,
                                  .attributes = {{"sym_name", ir_string(name)},
                                                 {"global_type", mlirTypeAttrGet(type)},
                                                 {"constant", ir_flag(true)},
                                                 {"linkage", ir_attribute("#llvm.linkage<private>")},
                                                 {"alignment", ir_integer(64)},
                                                 {"addr_space", ir_attribute(is_on_device(e) ? "1 : i32" : "0 : i32")},
                                                 {"value", value}}});
}

void define_bytes(emitter *e, const char *name, const void *bytes, size_t count) {
  define_global(e, name, "i8", (int64_t)count, mlirStringAttrGet(ir_context(), mlirStringRefCreate(bytes, count)));
}

static MlirValue emit_address_as(emitter *e, const char *name, MlirType type) {
  return ir_build_value(&e->at, (op_spec){"llvm.mlir.addressof", .results = TYPES(type),
                                          .attributes = {{"global_name", ir_symbol(name)}}});
}

MlirValue emit_address(emitter *e, const char *name) { return emit_address_as(e, name, data_pointer_type(e)); }

// gpu.dynamic_shared_memory is miscompiled into a static variable, so the dynamic part is an external array too.
MlirValue emit_shared_array(emitter *e, const char *name, int64_t reals) {
  void **known = table_slot(&e->symbols, name, strlen(name));
  if (!*known) {
    const MlirOperation array = define_global(e, name, real_name(&e->machine), reals, (MlirAttribute){0});
    ir_set(array, "constant", ir_flag(false));
    ir_set(array, "addr_space", ir_attribute("3 : i32"));
    ir_set(array, "alignment", ir_integer(16));
    ir_set(array, "linkage", ir_attribute(reals ? "#llvm.linkage<internal>" : "#llvm.linkage<external>"));
    *known = array.ptr;
  }
  return emit_address_as(e, name, ir_type("!llvm.ptr<3>"));
}

static MlirValue emit_table(emitter *e, const char *element, int64_t count, const void *values, size_t size) {
  if (e->machine.gpu) { // LLVM may widen a load to the next 16 bytes
    const int64_t bytes = dg_ceil_div(count * (int64_t)size, 16) * 16;
    values = memcpy(NEW(char, bytes), values, count * size);
    count = bytes / (int64_t)size;
  }
  const MlirType type = ir_type(format("tensor<%lldx%s>", (long long)count, element));
  const MlirAttribute contents = mlirDenseElementsAttrRawBufferGet(type, count * size, values);
  const char *name = TABLE_FIND(&e->symbols, contents);
  if (!name) {
    name = format("table_%zu", e->symbols.count);
    *TABLE_SLOT(&e->symbols, contents) = (void *)name;
    define_global(e, name, element, count, contents);
  }
  return emit_address(e, name);
}

MlirValue emit_real_table(emitter *e, const double *values, int64_t count) {
  if (e->machine.real_bytes == sizeof(double)) return emit_table(e, "f64", count, values, sizeof(double));
  float *narrowed = NEW(float, count);
  for (int64_t i = 0; i < count; i++) narrowed[i] = (float)values[i];
  return emit_table(e, "f32", count, narrowed, sizeof(float));
}

MlirValue emit_int32_table(emitter *e, const int32_t *values, int64_t count) {
  return emit_table(e, "i32", count, values, sizeof *values);
}

// Control -------------------------------------------------------------------------------------------------------------

MlirBlock enter_region(emitter *e, MlirOperation op, type_list arguments) {
  e->at = ir_at_end(ir_add_block(op, 0, arguments), e->at.location);
  return e->at.block;
}

MlirOperation leave_region(emitter *e, const char *terminator, value_list yielded) {
  if (terminator) ir_build(&e->at, (op_spec){terminator, yielded});
  const MlirOperation op = mlirBlockGetParentOperation(e->at.block);
  e->at = (builder){mlirOperationGetBlock(op), mlirOperationGetNextInBlock(op), e->at.location};
  return op;
}

MlirValue begin_strided_loop(emitter *e, MlirValue first, MlirValue end, MlirValue stride, value_list carried) {
  op_spec loop = {"scf.for", .results = ir_types_of(carried), .regions = 1};
  type_list arguments = {0};
  PUSH(loop.operands, first);
  PUSH(loop.operands, end);
  PUSH(loop.operands, stride);
  PUSH(arguments, mlirValueGetType(first));
  EACH (value, carried) {
    PUSH(loop.operands, *value);
    PUSH(arguments, mlirValueGetType(*value));
  }
  return ir_argument(enter_region(e, ir_build(&e->at, loop), arguments), 0);
}

MlirValue begin_loop(emitter *e, MlirValue count, value_list carried) {
  const MlirValue zero = emit_integer(e, 0);
  return begin_strided_loop(e, zero, count, emit_integer(e, 1), carried);
}

MlirValue begin_fixed_loop(emitter *e, int64_t count) { return begin_loop(e, emit_integer(e, count), NOTHING); }

void limit_unrolling(emitter *e, int count) {
  const char *setting = count == 1 ? "disable = true" : format("count = %d : i32", count);
  ir_set(mlirBlockGetParentOperation(e->at.block), "loop_annotation",
         ir_attribute(format("#llvm.loop_annotation<unroll = <%s>>", setting)));
}

value_list carried_values(const emitter *e) {
  const value_list arguments = ir_arguments(e->at.block);
  return (value_list){arguments.items + 1, arguments.count - 1, arguments.count - 1};
}

void begin_if(emitter *e, MlirValue condition, type_list results) {
  enter_region(e, ir_build(&e->at, (op_spec){"scf.if", VALUES(condition), results, .regions = 2}), (type_list){0});
}

void begin_else(emitter *e, value_list yielded) {
  const MlirOperation branch = leave_region(e, "scf.yield", yielded);
  e->at = ir_at_end(ir_add_block(branch, 1, NO_TYPES), e->at.location);
}

value_list end_region(emitter *e, value_list yielded) { return ir_results(leave_region(e, "scf.yield", yielded)); }
void end_plain_region(emitter *e) { leave_region(e, "scf.yield", NOTHING); }

// Functions -----------------------------------------------------------------------------------------------------------

static MlirOperation declare_function(emitter *e, const char *name, type_list parameters, MlirType result) {
  const builder end = ir_at_end(ir_body(e->module), e->at.location);
  const MlirType type =
      mlirLLVMFunctionTypeGet(result.ptr ? result : ir_type("!llvm.void"), parameters.count, parameters.items, false);
  const MlirOperation function =
      ir_build(&end, (op_spec){"llvm.func",
                               .attributes = {{"sym_name", ir_string(name)}, {"function_type", mlirTypeAttrGet(type)}},
                               .regions = 1});
  *table_slot(&e->symbols, name, strlen(name)) = function.ptr;
  return function;
}

value_list begin_function(emitter *e, const char *name, type_list parameters, MlirType result, linkage visibility) {
  const MlirOperation function = declare_function(e, name, parameters, result);
  if (visibility == INTERNAL) ir_set(function, "linkage", ir_attribute("#llvm.linkage<internal>"));
  ir_set(function, "no_unwind", ir_flag(true));
  ir_set(function, "uwtable_kind", ir_attribute("#llvm.uwtableKind<async>"));
  return ir_arguments(enter_region(e, function, parameters));
}

void end_function(emitter *e, value_list result) { leave_region(e, "llvm.return", result); }

static MlirOperation build_call(emitter *e, const char *op, named_attribute callee, value_list arguments,
                                MlirType result) {
  return ir_build(&e->at, (op_spec){op,
                                    arguments,
                                    {&result, result.ptr != NULL, 0},
                                    {callee,
                                     {"operandSegmentSizes", int32_array((int32_t[]){(int32_t)arguments.count, 0}, 2)},
                                     {"op_bundle_sizes", int32_array(NULL, 0)}}});
}

MlirValue emit_call(emitter *e, const char *name, value_list arguments, MlirType result) {
  if (!table_find(&e->symbols, name, strlen(name))) declare_function(e, name, ir_types_of(arguments), result);
  const MlirOperation call =
      build_call(e, "llvm.call", (named_attribute){"callee", ir_symbol(name)}, arguments, result);
  return result.ptr ? ir_result(call, 0) : (MlirValue){0};
}

void emit_intrinsic(emitter *e, const char *name, value_list arguments) {
  build_call(e, "llvm.call_intrinsic", (named_attribute){"intrin", ir_string(name)}, arguments, VOID);
}
