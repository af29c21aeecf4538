// A checked layer over MLIR's C API, for ops of any dialect. MLIR lets most misuse pass silently; this asserts.
#pragma once

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>
#include <mlir-c/IR.h>

#include "support/table.h"

typedef LIST(MlirValue) value_list;
typedef LIST(MlirOperation) op_list;
typedef LIST(MlirType) type_list;
typedef LIST(MlirAttribute) attribute_list;

// A list of the arguments, valid in the enclosing block.
#define LIST_OF(list, type, ...) ((list){(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type), 0})
#define VALUES(...) LIST_OF(value_list, MlirValue, __VA_ARGS__)
#define TYPES(...) LIST_OF(type_list, MlirType, __VA_ARGS__)

// Runs over the ops of a block. The current one may be moved or erased.
#define EACH_OP(op, block)                                                                                             \
  for (MlirOperation op = mlirBlockGetFirstOperation(block), op##_next;                                                \
       (op).ptr && (op##_next = mlirOperationGetNextInBlock(op), true); (op) = op##_next)

#define EACH_USE(use, value)                                                                                           \
  for (MlirOpOperand use = mlirValueGetFirstUse(value); !mlirOpOperandIsNull(use); (use) = mlirOpOperandGetNextUse(use))

// The compiler works in one context at a time.
MlirDialectRegistry ir_create_registry(void);
MlirContext ir_create_context(void);
void ir_use_context(MlirContext context);
MlirContext ir_context(void);

// For what is worth remembering about the current context. ir_use_context empties it.
table *ir_cache(void);

// Equal strings from here, or from any attribute, are the same pointer.
const char *ir_intern(const char *string);
MlirStringRef ir_ref(const char *string);
const char *ir_print(MlirOperation op, bool with_locations);

// Attributes and types ------------------------------------------------------------------------------------------------

MlirType ir_type(const char *spelling);
MlirAttribute ir_attribute(const char *spelling);
MlirAttribute ir_string(const char *string);
MlirAttribute ir_symbol(const char *name);
MlirAttribute ir_integer(int64_t number);
MlirAttribute ir_flag(bool set); // null if not set
MlirAttribute ir_ints(int_list numbers);
MlirAttribute ir_array(attribute_list items);
MlirAttribute ir_strings(string_list strings);

// A null attribute gives NULL, `otherwise` or an empty list.
const char *ir_as_string(MlirAttribute string_or_symbol);
int64_t ir_as_integer(MlirAttribute attribute, int64_t otherwise);
int_list ir_as_ints(MlirAttribute attribute);
attribute_list ir_as_array(MlirAttribute attribute);
string_list ir_as_strings(MlirAttribute attribute);

MlirAttribute ir_get(MlirOperation op, const char *name);
int ir_number(MlirOperation op, const char *name);                        // 0 if it is absent
void ir_set(MlirOperation op, const char *name, MlirAttribute attribute); // null removes it

// Building ------------------------------------------------------------------------------------------------------------

// New ops go before `before`, or at the end of `block` if that is null.
typedef struct {
  MlirBlock block;
  MlirOperation before;
  MlirLocation location;
} builder;

builder ir_before(MlirOperation op);
builder ir_at_end(MlirBlock block, MlirLocation location);

typedef struct {
  const char *name;
  MlirAttribute value; // left out if null
} named_attribute;

typedef struct {
  const char *name;
  value_list operands;
  type_list results;
  named_attribute attributes[8];
  int regions;
} op_spec;

MlirOperation ir_build(const builder *at, op_spec spec);
MlirValue ir_build_value(const builder *at, op_spec spec);
MlirBlock ir_add_block(MlirOperation op, int region, type_list arguments);
MlirOperation ir_clone(const builder *at, MlirOperation op);
void ir_move(const builder *at, MlirOperation op);
void ir_erase(MlirOperation op);

// Looking -------------------------------------------------------------------------------------------------------------

const char *ir_name(MlirOperation op);
bool ir_is_a(MlirOperation op, const char *name);
MlirValue ir_operand(MlirOperation op, int index);
MlirValue ir_result(MlirOperation op, int index);
MlirValue ir_argument(MlirBlock block, int index);
value_list ir_operands(MlirOperation op);
value_list ir_results(MlirOperation op);
value_list ir_arguments(MlirBlock block);
type_list ir_types_of(value_list values);
MlirBlock ir_body(MlirOperation op); // of its first region
op_list ir_ops(MlirBlock block);
op_list ir_users(MlirValue value); // once per use
bool ir_is_used(MlirValue value);

// Null for a block argument.
MlirOperation ir_definer(MlirValue value);
MlirOperation owner_of(MlirValue value); // the op that defines it, or whose argument it is

// Its place among its op's results or its block's arguments.
int ir_position(MlirValue value);

int ir_find_value(value_list values, MlirValue value); // or -1

__attribute__((format(printf, 2, 3))) void ir_error(MlirOperation op, const char *pattern, ...);
__attribute__((format(printf, 2, 3))) void ir_warning(MlirOperation op, const char *pattern, ...);
