// Decodes the instructions that only compute: arithmetic, logic, comparisons, conversions and moves.
#include <string.h>

#include "decode/decoder.h"
#include "support/bits.h"

typedef struct {
  int rounding;
  bool flushes, saturates;
} float_modifiers;

static bool is_float(const scalar_type *type) { return type->name[0] == 'f'; }
static bool is_signed(const scalar_type *type) { return type->name[0] == 's'; }

// "Rounding Modifiers".
static float_modifiers take_float_modifiers(decoder *d) {
  static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const int mode = TAKE_ONE_OF(d, "rn", "rz", "rm", "rp");
  return (float_modifiers){modes[DG_MAX(mode, 0)], take_word(d, "ftz"), take_word(d, "sat")};
}

// .ftz concerns only f32, both on the way in and on the way out.
static int flush(decoder *d, int value, const scalar_type *type, float_modifiers modifiers) {
  return modifiers.flushes && is_float(type) && type->bytes == 4 ? APPLY(d, find_operation(d, "@flush"), value) : value;
}

static int finish_float(decoder *d, int value, const scalar_type *type, float_modifiers modifiers) {
  value = flush(d, value, type, modifiers);
  return modifiers.saturates ? APPLY(d, find_operation(d, "@saturate.%s", type->name), value) : value;
}

// The operation that the remaining words name.
static const operation *take_operation(decoder *d, const scalar_type *type) {
  char name[sizeof d->opcode], *end = name;
  for (int i = 0; i < d->word_count; i++) end = stpcpy(stpcpy(end, d->words[i]), ".");
  d->word_count = 1;
  return find_operation(d, "%.*s%s", (int)(end - name), name, type->name);
}

// Puts the low `bits` of `part` into `whole` at `position`.
static int insert_bits(decoder *d, int whole, int part, int position, int bits) {
  return APPLY(d, find_operation(d, "bfi.b64"), part, whole, constant_row(d, position), constant_row(d, bits));
}

static int shift_down(decoder *d, int value, int bits) {
  return bits ? APPLY(d, find_operation(d, "shr.b64"), value, constant_row(d, bits)) : value;
}

// Applies `op` to the statement's sources, each shifted down by `shift` bits.
static int apply_to_sources(decoder *d, const operation *op, const scalar_type *type, float_modifiers modifiers,
                            int shift) {
  const operand *operands = expect_operands(d, 1 + op->arity);
  int sources[4] = {0};
  for (int i = 0; i < op->arity; i++)
    sources[i] = flush(d, shift_down(d, source_row(d, &operands[1 + i], type), shift), type, modifiers);
  return finish_float(d, emit_value(d, op, modifiers.rounding, sources), type, modifiers);
}

void decode_arithmetic(decoder *d) {
  static const char *const halves[] = {"f32", "s16", "u16"};
  const int packing = TAKE_ONE_OF(d, "f32x2", "s16x2", "u16x2");
  const scalar_type *type = packing < 0 ? take_type(d) : find_type(halves[packing]);
  // A few opcodes with modifiers are operations in their own right.
  const operation *op = table_get(&d->operations, d->statement->opcode);
  const float_modifiers modifiers = !op && is_float(type) ? take_float_modifiers(d) : (float_modifiers){FE_TONEAREST};
  if (!op) op = take_operation(d, type);
  d->word_count = 1;

  int value = apply_to_sources(d, op, type, modifiers, 0);
  const int bits = 8 * type->bytes;
  if (packing >= 0) value = insert_bits(d, value, apply_to_sources(d, op, type, modifiers, bits), bits, bits);
  assign(d, result_row(d, &d->statement->operands.items[0]), value);
}

// "Extended-Precision Integer Arithmetic Instructions": add, sub and mad, with c to read the carry and .cc to set it.
void decode_with_carry(decoder *d) {
  const char *name = d->words[0];
  const bool multiplies = !strncmp(name, "mad", 3), subtracts = !strncmp(name, "sub", 3);
  if (!multiplies && !subtracts && strncmp(name, "add", 3) != 0) reject_instruction(d);
  const scalar_type *type = take_type(d);
  const operand *operands = expect_operands(d, multiplies ? 4 : 3);
  int a = source_row(d, &operands[1], type), b = source_row(d, &operands[2], type);
  if (multiplies) {
    const int half = TAKE_ONE_OF(d, "lo", "hi");
    if (half < 0) reject_instruction(d);
    a = APPLY(d, find_operation(d, "mul.%s.%s", half ? "hi" : "lo", type->name), a, b);
    b = source_row(d, &operands[3], type);
  }
  const int carry = name[3] == 'c' ? ROW_CARRY : constant_row(d, 0);
  const int value = APPLY(d, find_operation(d, subtracts ? "@subc" : "@addc"), a, b, carry);
  if (take_word(d, "cc"))
    assign(d, ROW_CARRY,
           APPLY(d, find_operation(d, "@%s.%s", subtracts ? "borrow" : "carry", type->name), a, b, carry));
  assign(d, result_row(d, &operands[0]), value);
}

//===--- "Comparison and Selection Instructions" ---===//

// The comparison of operands 1 and 2, or its negation, combined with operand 3 if the opcode says so.
typedef struct {
  int holds, other;
  const operation *combine;
} comparison;

static comparison take_comparison(decoder *d, const scalar_type *type) {
  static const char *const combiners[] = {"and", "or", "xor"};
  const int combiner = take_one_of(d, combiners, DG_COUNT(combiners));
  const operand *operands = expect_operands(d, combiner < 0 ? 3 : 4);
  const float_modifiers modifiers = {.flushes = take_word(d, "ftz")};
  d->words[0] = "setp";
  const operation *compare = take_operation(d, type);
  const int a = flush(d, source_row(d, &operands[1], type), type, modifiers);
  const int b = flush(d, source_row(d, &operands[2], type), type, modifiers);
  comparison c = {APPLY(d, compare, a, b)};
  if (combiner < 0) return c;
  c.other = source_row(d, &operands[3], type);
  c.combine = find_operation(d, "%s.pred", combiners[combiner]);
  return c;
}

static int outcome(decoder *d, comparison c, bool negated) {
  const int holds = negated ? APPLY(d, find_operation(d, "not.pred"), c.holds) : c.holds;
  return c.combine ? APPLY(d, c.combine, holds, c.other) : holds;
}

void decode_setp(decoder *d) {
  const comparison c = take_comparison(d, take_type(d));
  const operand *result = &d->statement->operands.items[0];
  if (result->kind != OPERAND_LIST) {
    assign(d, result_row(d, result), outcome(d, c, false));
    return;
  }
  const operand *pair = expect_elements(d, result, 2);
  const int first = outcome(d, c, false), second = outcome(d, c, true);
  assign(d, result_row(d, &pair[1]), second);
  assign(d, result_row(d, &pair[0]), first);
}

void decode_set(decoder *d) {
  const scalar_type *type = take_type(d);
  const int truth = constant_row(d, is_float(take_type(d)) ? from_f32(1) : UINT32_MAX);
  const int holds = outcome(d, take_comparison(d, type), false);
  const int value = APPLY(d, find_operation(d, "selp.b32"), truth, constant_row(d, 0), holds);
  assign(d, result_row(d, &d->statement->operands.items[0]), value);
}

//===--- "cvt" and "mov" ---===//

static int extend(decoder *d, int value, const scalar_type *type) {
  return type->bytes == 8 ? value : APPLY(d, find_operation(d, "@extend.%s", type->name), value);
}

static int convert_integer(decoder *d, int value, const scalar_type *from, const scalar_type *to, bool saturates) {
  if (!saturates)
    return to->bytes > from->bytes && to->bytes == 8 ? extend(d, value, from) : extend(d, extend(d, value, from), to);
  const uint64_t most = low_bits(8 * to->bytes - is_signed(to));
  value = extend(d, value, from);
  if (!is_signed(from)) return APPLY(d, find_operation(d, "min.u64"), value, constant_row(d, most));
  value = APPLY(d, find_operation(d, "max.s64"), value, constant_row(d, is_signed(to) ? ~most : 0));
  return APPLY(d, find_operation(d, "min.s64"), value, constant_row(d, DG_MIN(most, INT64_MAX)));
}

// By way of f64, which holds every f32 exactly.
static int convert_float(decoder *d, int value, const scalar_type *from, const scalar_type *to, int rounding) {
  static const char *const roundings[] = {"rni", "rzi", "rmi", "rpi"};
  const int to_whole = take_one_of(d, roundings, DG_COUNT(roundings));
  if (from->bytes == 4) value = APPLY(d, find_operation(d, "@widen"), value);
  if (to_whole >= 0) value = APPLY(d, find_operation(d, "@%s", roundings[to_whole]), value);
  if (is_float(to))
    return to->bytes == 8 ? value : emit_value(d, find_operation(d, "@narrow"), rounding, (int[4]){value});

  if (to_whole < 0) reject_instruction(d);
  const uint64_t of_nan = from->bytes == 8 || to->bytes == 8 ? 1ull << (8 * to->bytes - 1) : 0;
  return APPLY(d, find_operation(d, "@clamp.%s", to->name), value, constant_row(d, of_nan));
}

void decode_cvt(decoder *d) {
  const scalar_type *from = take_type(d), *to = take_type(d);
  const float_modifiers modifiers = take_float_modifiers(d);
  const operand *operands = expect_operands(d, 2);
  int value = flush(d, source_row(d, &operands[1], from), from, modifiers);
  if (is_float(from)) {
    value = convert_float(d, value, from, to, modifiers.rounding);
  } else if (is_float(to)) {
    const char *wide = from->bytes == 8 ? from->name : "s64";
    const operation *op = find_operation(d, "@%s.%s", to->name, wide);
    value = emit_value(d, op, modifiers.rounding, (int[4]){extend(d, value, from)});
  } else {
    value = convert_integer(d, value, from, to, modifiers.saturates);
  }
  assign(d, result_row(d, &operands[0]), is_float(to) ? finish_float(d, value, to, modifiers) : value);
}

// Besides copying, mov packs a list into a scalar and unpacks one, lowest bits first.
void decode_mov(decoder *d) {
  const operand *operands = expect_operands(d, 2);
  const bool unpacks = operands[0].kind == OPERAND_LIST;
  if (!unpacks && operands[1].kind != OPERAND_LIST) {
    decode_arithmetic(d);
    return;
  }
  const scalar_type *type = take_type(d);
  const operand_list *parts = &operands[!unpacks].list;
  if (parts->count != 2 && parts->count != 4) reject_instruction(d);
  const int bits = 8 * type->bytes / parts->count;
  if (unpacks) {
    const int whole = source_row(d, &operands[1], type);
    for (int i = 0; i < parts->count; i++) assign(d, result_row(d, &parts->items[i]), shift_down(d, whole, i * bits));
    return;
  }
  const scalar_type *part_type = find_type("b32");
  int whole = source_row(d, &parts->items[0], part_type);
  for (int i = 1; i < parts->count; i++)
    whole = insert_bits(d, whole, source_row(d, &parts->items[i], part_type), i * bits, bits);
  assign(d, result_row(d, &operands[0]), whole);
}
