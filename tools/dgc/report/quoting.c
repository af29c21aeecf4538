// Names the operands and results of operators that no `let` has named, by quoting the call in the source.
#include <ctype.h>
#include <string.h>

#include "report/report.h"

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

// A schedule finds values by their names, so the report must not lend those to others.
static bool is_scheduled(hint_list hints, const char *name) {
  EACH (wish, hints)
    if (wish->subject && strcmp(wish->subject, name) == 0) return true;
  return false;
}

static bool wants_name(MlirValue value) { return !name_of(value) && kind_of(ir_definer(value)) != OP_CONSERVATIVE; }

static void quote_call(MlirOperation op, hint_list hints) {
  const char *call = source_text_at(mlirOperationGetLocation(op));
  const int length = (int)name_length(call);
  if (!length || *past_blanks(call + length) != '(') return;
  const string_list arguments = arguments_at(past_blanks(call + length) + 1);
  const value_list operands = ir_operands(op);
  for (int i = 0; i < operands.count && i < arguments.count; i++)
    if (wants_name(operands.items[i]) && !is_scheduled(hints, arguments.items[i]))
      set_name(operands.items[i], shortened(arguments.items[i]));
  if (operands.count && arguments.count && mlirOperationGetNumResults(op) == 1 && wants_name(ir_result(op, 0)))
    set_name(ir_result(op, 0), shortened(format("%.*s(%s)", length, call, arguments.items[0])));
}

void name_by_quoting(MlirOperation module) {
  const op_list kernels = module_kernels(module);
  EACH (kernel, kernels) {
    const hint_list hints = kernel_hints(*kernel);
    EACH_OP (op, ir_body(*kernel))
      if (kind_of(op) != OP_MAP && kind_of(op) != OP_YIELD) quote_call(op, hints);
  }
}
