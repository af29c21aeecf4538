// Names the operands and results of operators that no `let` has named, by quoting the call in the source.
#include <ctype.h>
#include <string.h>

#include "caller.h"
#include "report/report.h"
#include "support/unicode.h"

enum { LONGEST_QUOTE = 30 };

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || (c & 0x80); }

static size_t name_length(const char *at) {
  size_t length = 0;
  while (is_name_character(at[length])) length++;
  return length;
}

bool is_users_name(const char *name) { return name && !name[name_length(name)]; }

static const char *past_blanks(const char *at) {
  for (;;) {
    if (isspace((unsigned char)*at))
      at++;
    else if (strncmp(at, "//", 2) == 0)
      at += strcspn(at, "\n");
    else if (strncmp(at, "/*", 2) == 0 && strstr(at + 2, "*/"))
      at = strstr(at + 2, "*/") + 2;
    else
      return at;
  }
}

static int depth_change(char c) { return strchr("([{", c) ? 1 : strchr(")]}", c) ? -1 : 0; }

// The arguments after an opening bracket, each on one line and without comments.
static string_list arguments_at(const char *at) {
  string_list arguments = {0};
  for (int depth = 0; depth >= 0 && *at; at++) {
    text argument = {0};
    for (const char *next; *(next = past_blanks(at)); at = next + 1) {
      depth += depth_change(*next);
      if (depth < 0 || (depth == 0 && *next == ',')) break;
      text_print(&argument, "%s%c", next > at && argument.length ? " " : "", *next);
    }
    PUSH(arguments, text_string(&argument));
    at = past_blanks(at);
    if (!*at) break;
  }
  return arguments;
}

// With "..." for what is inside brackets at the given depth, unless that is shorter.
static const char *elided(const char *quote, int at_depth) {
  text out = {0};
  const char *inside = quote;
  int depth = 0;
  for (const char *at = quote; *at; at++) {
    const int change = depth_change(*at);
    if (change < 0 && depth-- == at_depth)
      text_print(&out, "%.*s", (int)DG_MIN(at - inside, 3), at - inside > 3 ? "..." : inside);
    if (depth < at_depth) text_append(&out, at, 1);
    if (change > 0 && ++depth == at_depth) inside = at + 1;
  }
  return text_string(&out);
}

static const char *shortened(const char *quote) {
  const char *shorter = quote;
  for (int depth = 3; depth > 0 && text_width(shorter) > LONGEST_QUOTE; depth--) shorter = elided(quote, depth);
  if (text_width(shorter) <= LONGEST_QUOTE) return shorter;
  const char *cut = NULL;
  int depth = 0;
  for (const char *at = shorter; *at && (!cut || at < shorter + LONGEST_QUOTE - 3); at++) {
    depth += depth_change(*at);
    if (*at == ' ' && depth == 0) cut = at;
  }
  return cut ? format("%.*s ...", (int)(cut - shorter), shorter) : shorter;
}

// The names that mean something else in a kernel: a function's parameter may have one of them too.
static table names_in_use(MlirOperation kernel) {
  table used = {0};
  EACH (each, kernel_parameters(kernel)) *TABLE_SLOT(&used, each->name) = kernel.ptr;
  EACH (wish, kernel_hints(kernel)) *TABLE_SLOT(&used, wish->subject) = kernel.ptr;
  EACH_OP (op, ir_body(kernel))
    for (int r = 0; r < mlirOperationGetNumResults(op); r++) {
      const char *name = name_of(ir_result(op, r));
      if (is_users_name(name)) *TABLE_SLOT(&used, name) = kernel.ptr;
    }
  return used;
}

static bool wants_name(MlirValue value) { return !name_of(value) && kind_of(ir_definer(value)) != OP_CONSERVATIVE; }

static const char *call_spelling(const char *callee, string_list arguments) {
  text whole = {0};
  EACH (each, arguments) text_print(&whole, "%s%s", each == arguments.items ? "" : ", ", *each);
  const char *quote = format("%s(%s)", callee, text_string(&whole));
  if (text_width(quote) > LONGEST_QUOTE && arguments.count > 1)
    quote = format("%s(%s, ...)", callee, arguments.items[0]);
  return shortened(quote);
}

// What follows `label =` in an argument, or NULL if it has no label.
static const char *past_label(const char *argument) {
  const char *sign = past_blanks(argument + name_length(argument));
  return sign[0] == '=' && sign[1] != '=' ? past_blanks(sign + 1) : NULL;
}

static bool is_label_of(MlirOperation op, int operand, const char *label) {
  static const char *const of_builtins[2][3] = {{"u", "f", "F"}, {"common", "a"}}; // [operand]
  if (kind_of(op) != OP_CALL) return find_word(label, of_builtins[operand > 0], DG_COUNT(of_builtins[0])) >= 0;
  EACH (each, extern_parameters(callee_of(op)))
    if (!is_written(each->mode) && operand-- == 0) return strcmp(each->name, label) == 0;
  return false;
}

// The argument that an operand came from, or NULL. A weak product has its weight last, and a weight on a factor of the
// other's set may have been written on either side.
static const char *argument_for(MlirOperation op, int operand, string_list arguments) {
  const bool is_product = kind_of(op) == OP_WEAK_PRODUCT;
  if ((kind_of(op) == OP_PAIRS || kind_of(op) == OP_LIFT) && arguments.count == 3) { // of (f, q, common)
    const char *given = arguments.items[kind_of(op) == OP_PAIRS ? 1 : 2];
    return past_label(given) ? NULL : given;
  }
  if (is_product && space_of(op, ir_operand(op, 0))->domain != space_of(op, ir_operand(op, 1))->domain) return NULL;
  const int position = is_product ? 1 - operand : operand;
  if (position < arguments.count && !past_label(arguments.items[position])) return arguments.items[position];
  EACH (each, arguments)
    if (past_label(*each) && is_label_of(op, operand, format("%.*s", (int)name_length(*each), *each)))
      return past_label(*each);
  return NULL;
}

static void quote_call(MlirOperation op, const table *used) {
  const char *call = source_text_at(mlirOperationGetLocation(op));
  const char *callee = format("%.*s", (int)name_length(call), call), *bracket = past_blanks(call + strlen(callee));
  if (!*callee || *bracket != '(') return;
  const string_list arguments = arguments_at(bracket + 1);
  const value_list operands = ir_operands(op);
  for (int i = 0; i < (kind_of(op) == OP_PAIRS ? 1 : operands.count) && i < arguments.count; i++) {
    if (!wants_name(operands.items[i])) continue;
    const char *argument = argument_for(op, i, arguments), *quote = argument ? ir_intern(shortened(argument)) : NULL;
    set_name(operands.items[i], quote && !TABLE_FIND(used, quote) ? quote : format("argument of %s", callee));
  }
  if (operands.count && mlirOperationGetNumResults(op) == 1 && wants_name(ir_result(op, 0)))
    set_name(ir_result(op, 0), call_spelling(callee, arguments));
}

void name_by_quoting(MlirOperation module) {
  EACH (kernel, module_kernels(module)) {
    const table used = names_in_use(*kernel);
    EACH_OP (op, ir_body(*kernel))
      if (kind_of(op) != OP_MAP && kind_of(op) != OP_RECURRENCE && kind_of(op) != OP_YIELD) quote_call(op, &used);
  }
}
