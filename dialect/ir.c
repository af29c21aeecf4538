#include "ir.h"

#include <assert.h>
#include <mlir-c/Diagnostics.h>
#include <string.h>

#include "glue.h"
#include "support/table.h"
#include "support/text.h"

static struct {
  MlirContext context;
  table parsed_attributes, parsed_types, cache;
} current;

MlirDialectRegistry ir_create_registry(void) {
  const MlirDialectRegistry registry = mlirDialectRegistryCreate();
  glue_register_dialects(registry);
  return registry;
}

MlirContext ir_create_context(void) {
  const MlirDialectRegistry registry = ir_create_registry();
  ir_use_context(mlirContextCreateWithRegistry(registry, false));
  mlirDialectRegistryDestroy(registry);
  mlirContextGetOrLoadDialect(current.context, ir_ref("dg"));
  return current.context;
}

// A new context may have an old one's address, so nothing remembered is kept.
void ir_use_context(MlirContext context) {
  current.context = context;
  current.parsed_attributes = current.parsed_types = current.cache = (table){0};
}

MlirContext ir_context(void) { return current.context; }
table *ir_cache(void) { return &current.cache; }
MlirStringRef ir_ref(const char *string) { return mlirStringRefCreateFromCString(string); }
const char *ir_intern(const char *string) { return ir_as_string(ir_string(string)); }

static void append_to_text(MlirStringRef piece, void *out) { text_append(out, piece.data, piece.length); }

const char *ir_print(MlirOperation op, bool with_locations) {
  text out = {0};
  const MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, with_locations, false);
  mlirOperationPrintWithFlags(op, flags, append_to_text, &out);
  mlirOpPrintingFlagsDestroy(flags);
  return text_string(&out);
}

// Attributes and types ------------------------------------------------------------------------------------------------

MlirType ir_type(const char *spelling) {
  void **known = table_slot(&current.parsed_types, spelling, strlen(spelling));
  if (!*known) *known = (void *)mlirTypeParseGet(current.context, ir_ref(spelling)).ptr;
  assert(*known);
  return (MlirType){*known};
}

MlirAttribute ir_attribute(const char *spelling) {
  void **known = table_slot(&current.parsed_attributes, spelling, strlen(spelling));
  if (!*known) *known = (void *)mlirAttributeParseGet(current.context, ir_ref(spelling)).ptr;
  assert(*known);
  return (MlirAttribute){*known};
}

MlirAttribute ir_string(const char *string) {
  return string ? mlirStringAttrGet(current.context, ir_ref(string)) : (MlirAttribute){0};
}

MlirAttribute ir_symbol(const char *name) {
  return name ? mlirFlatSymbolRefAttrGet(current.context, ir_ref(name)) : (MlirAttribute){0};
}

MlirAttribute ir_integer(int64_t number) { return mlirIntegerAttrGet(ir_type("i64"), number); }
MlirAttribute ir_flag(bool set) { return set ? mlirUnitAttrGet(current.context) : (MlirAttribute){0}; }
MlirAttribute ir_ints(int_list numbers) { return mlirDenseI32ArrayGet(current.context, numbers.count, numbers.items); }
MlirAttribute ir_array(attribute_list items) { return mlirArrayAttrGet(current.context, items.count, items.items); }

MlirAttribute ir_strings(string_list strings) {
  attribute_list items = {0};
  EACH (string, strings) PUSH(items, ir_string(*string));
  return ir_array(items);
}

// MLIR ends the strings that it stores with a NUL, all but the empty one.
const char *ir_as_string(MlirAttribute string_or_symbol) {
  if (!string_or_symbol.ptr) return NULL;
  const bool is_symbol = mlirAttributeIsAFlatSymbolRef(string_or_symbol);
  assert(is_symbol || mlirAttributeIsAString(string_or_symbol));
  const MlirStringRef string = (is_symbol ? mlirFlatSymbolRefAttrGetValue : mlirStringAttrGetValue)(string_or_symbol);
  return string.length ? string.data : "";
}

int64_t ir_as_integer(MlirAttribute attribute, int64_t otherwise) {
  if (!attribute.ptr) return otherwise;
  assert(mlirAttributeIsAInteger(attribute));
  return mlirIntegerAttrGetValueInt(attribute);
}

int_list ir_as_ints(MlirAttribute attribute) {
  const intptr_t count = attribute.ptr ? mlirDenseArrayGetNumElements(attribute) : 0;
  const int_list list = {NEW(int, count), count, count};
  for (intptr_t i = 0; i < count; i++) list.items[i] = mlirDenseI32ArrayGetElement(attribute, i);
  return list;
}

attribute_list ir_as_array(MlirAttribute attribute) {
  attribute_list items = {0};
  if (!attribute.ptr) return items;
  assert(mlirAttributeIsAArray(attribute));
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(attribute); i++)
    PUSH(items, mlirArrayAttrGetElement(attribute, i));
  return items;
}

string_list ir_as_strings(MlirAttribute attribute) {
  string_list strings = {0};
  EACH (item, ir_as_array(attribute)) PUSH(strings, ir_as_string(*item));
  return strings;
}

MlirAttribute ir_get(MlirOperation op, const char *name) { return mlirOperationGetAttributeByName(op, ir_ref(name)); }

int ir_number(MlirOperation op, const char *name) { return (int)ir_as_integer(ir_get(op, name), 0); }

void ir_set(MlirOperation op, const char *name, MlirAttribute attribute) {
  if (attribute.ptr)
    mlirOperationSetAttributeByName(op, ir_ref(name), attribute);
  else
    mlirOperationRemoveAttributeByName(op, ir_ref(name));
  assert(ir_get(op, name).ptr == attribute.ptr && "an attribute of the wrong kind");
}

// Building ------------------------------------------------------------------------------------------------------------

builder ir_before(MlirOperation op) { return (builder){mlirOperationGetBlock(op), op, mlirOperationGetLocation(op)}; }
builder ir_at_end(MlirBlock block, MlirLocation location) { return (builder){.block = block, .location = location}; }

static MlirOperation insert(const builder *at, MlirOperation op) {
  mlirBlockInsertOwnedOperationBefore(at->block, at->before, op);
  return op;
}

MlirOperation ir_build(const builder *at, op_spec spec) {
  assert(mlirContextIsRegisteredOperation(current.context, ir_ref(spec.name)));
  EACH (operand, spec.operands) assert(operand->ptr);
  MlirOperationState state = mlirOperationStateGet(ir_ref(spec.name), at->location);
  if (spec.operands.count) mlirOperationStateAddOperands(&state, spec.operands.count, spec.operands.items);
  if (spec.results.count) mlirOperationStateAddResults(&state, spec.results.count, spec.results.items);
  for (int i = 0; i < spec.regions; i++)
    mlirOperationStateAddOwnedRegions(&state, 1, (MlirRegion[]){mlirRegionCreate()});
  const MlirOperation op = mlirOperationCreate(&state);
  for (int i = 0; i < DG_COUNT(spec.attributes); i++) {
    const named_attribute attribute = spec.attributes[i];
    if (!attribute.value.ptr) continue;
    assert(mlirOperationHasInherentAttributeByName(op, ir_ref(attribute.name)) && "a misspelt attribute");
    ir_set(op, attribute.name, attribute.value);
  }
  return insert(at, op);
}

MlirValue ir_build_value(const builder *at, op_spec spec) { return ir_result(ir_build(at, spec), 0); }

MlirBlock ir_add_block(MlirOperation op, int region, type_list arguments) {
  assert(region < mlirOperationGetNumRegions(op));
  const MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  EACH (type, arguments) mlirBlockAddArgument(block, *type, mlirOperationGetLocation(op));
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(op, region), block);
  return block;
}

MlirOperation ir_clone(const builder *at, MlirOperation op) { return insert(at, mlirOperationClone(op)); }

void ir_move(const builder *at, MlirOperation op) {
  mlirOperationRemoveFromParent(op);
  insert(at, op);
}

void ir_erase(MlirOperation op) {
  for (int i = 0; i < mlirOperationGetNumResults(op); i++) assert(!ir_is_used(ir_result(op, i)));
  mlirOperationDestroy(op);
}

// Looking -------------------------------------------------------------------------------------------------------------

const char *ir_name(MlirOperation op) { return mlirIdentifierStr(mlirOperationGetName(op)).data; }

bool ir_is_a(MlirOperation op, const char *name) { return strcmp(ir_name(op), name) == 0; }

MlirValue ir_operand(MlirOperation op, int index) {
  assert(index >= 0 && index < mlirOperationGetNumOperands(op));
  return mlirOperationGetOperand(op, index);
}

MlirValue ir_result(MlirOperation op, int index) {
  assert(index >= 0 && index < mlirOperationGetNumResults(op));
  return mlirOperationGetResult(op, index);
}

MlirValue ir_argument(MlirBlock block, int index) {
  assert(index >= 0 && index < mlirBlockGetNumArguments(block));
  return mlirBlockGetArgument(block, index);
}

static value_list empty_values(intptr_t count) { return (value_list){NEW(MlirValue, count), count, count}; }

value_list ir_operands(MlirOperation op) {
  const value_list values = empty_values(mlirOperationGetNumOperands(op));
  for (int i = 0; i < values.count; i++) values.items[i] = mlirOperationGetOperand(op, i);
  return values;
}

value_list ir_results(MlirOperation op) {
  const value_list values = empty_values(mlirOperationGetNumResults(op));
  for (int i = 0; i < values.count; i++) values.items[i] = mlirOperationGetResult(op, i);
  return values;
}

value_list ir_arguments(MlirBlock block) {
  const value_list values = empty_values(mlirBlockGetNumArguments(block));
  for (int i = 0; i < values.count; i++) values.items[i] = mlirBlockGetArgument(block, i);
  return values;
}

type_list ir_types_of(value_list values) {
  type_list types = {0};
  EACH (value, values) PUSH(types, mlirValueGetType(*value));
  return types;
}

MlirBlock ir_body(MlirOperation op) {
  assert(mlirOperationGetNumRegions(op) > 0);
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0));
}

op_list ir_ops(MlirBlock block) {
  op_list ops = {0};
  EACH_OP (op, block) PUSH(ops, op);
  return ops;
}

op_list ir_users(MlirValue value) {
  op_list users = {0};
  EACH_USE (use, value) PUSH(users, mlirOpOperandGetOwner(use));
  return users;
}

bool ir_is_used(MlirValue value) { return !mlirOpOperandIsNull(mlirValueGetFirstUse(value)); }

MlirOperation ir_definer(MlirValue value) {
  return mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value) : (MlirOperation){0};
}

MlirOperation owner_of(MlirValue value) {
  const MlirOperation definer = ir_definer(value);
  return definer.ptr ? definer : mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
}

int ir_position(MlirValue value) {
  return mlirValueIsAOpResult(value) ? mlirOpResultGetResultNumber(value) : mlirBlockArgumentGetArgNumber(value);
}

int ir_find_value(value_list values, MlirValue value) {
  for (int i = 0; i < values.count; i++)
    if (mlirValueEqual(values.items[i], value)) return i;
  return -1;
}

void ir_error(MlirOperation op, const char *pattern, ...) {
  mlirEmitError(mlirOperationGetLocation(op), FORMAT_ARGUMENTS(pattern));
}

void ir_warning(MlirOperation op, const char *pattern, ...) {
  glue_emit_warning(mlirOperationGetLocation(op), FORMAT_ARGUMENTS(pattern));
}
