// Types, scopes, and the declarations of registers and variables ("State Spaces, Types, and Variables").
#include <string.h>

#include "ptx/parser.h"
#include "support/failure.h"

const char *const space_names[SPACE_COUNT] = {"generic", "global", "const", "shared", "local", "param"};

const scalar_type *find_type(const char *name) {
  static const scalar_type types[] = {{"b64", 8}, {"b32", 4}, {"b16", 2}, {"b8", 1},  {"u64", 8},
                                      {"u32", 4}, {"u16", 2}, {"u8", 1},  {"s64", 8}, {"s32", 4},
                                      {"s16", 2}, {"s8", 1},  {"f64", 8}, {"f32", 4}, {"pred", 1}};
  for (int i = 0; i < DG_COUNT(types); i++)
    if (!strcmp(types[i].name, name)) return &types[i];
  return NULL;
}

symbol *declare(parser *p, symbol_kind kind, const char *name) {
  symbol *s = DG_NEW(p->arena, symbol, 1);
  *s = (symbol){.kind = kind, .name = name, .line = p->lex.line, .shadowed = table_get(&p->names, name)};
  table_set(p->arena, &p->names, name, s);
  DG_PUSH(p->arena, p->in_scope, s);
  return s;
}

void leave_scope(parser *p, int64_t count) {
  while (p->in_scope.count > count) {
    const symbol *s = p->in_scope.items[--p->in_scope.count];
    table_set(p->arena, &p->names, s->name, s->shadowed);
  }
}

void declare_special_registers(parser *p) {
  static const char *const names[SPECIAL_COUNT] = {
      "%tid.x",   "%tid.y",    "%tid.z",    "%ntid.x",   "%ntid.y", "%ntid.z", "%ctaid.x",          "%ctaid.y",
      "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z", "%laneid", "%warpid", "%dynamic_smem_size"};
  for (int i = 0; i < SPECIAL_COUNT; i++) declare(p, SYMBOL_SPECIAL, names[i])->index = i;
}

static const scalar_type *parse_type(parser *p) {
  const scalar_type *type = p->lex.kind == TOKEN_DIRECTIVE ? find_type(p->lex.text + 1) : NULL;
  if (!type) reject_token(&p->lex, "a type");
  next_token(&p->lex);
  return type;
}

// SPACE_GENERIC if no space is named here.
static space parse_space(parser *p) {
  if (p->lex.kind != TOKEN_DIRECTIVE) return SPACE_GENERIC;
  for (space s = SPACE_GLOBAL; s < SPACE_COUNT; s++)
    if (!strcmp(p->lex.text + 1, space_names[s])) return next_token(&p->lex), s;
  return SPACE_GENERIC;
}

// Bounded, so that products and sums of sizes cannot overflow.
static int64_t parse_size(parser *p) {
  const uint64_t size = expect_integer(&p->lex);
  if (size > INT32_MAX) reject_ptx(p->lex.line, "the size %llu is too large", (unsigned long long)size);
  return size;
}

static void declare_register(parser *p, const char *name, const scalar_type *type) {
  symbol *s = declare(p, SYMBOL_REGISTER, name);
  s->type = type;
  s->index = p->function->register_count++;
}

// %r<3> declares %r0, %r1 and %r2 ("Parameterized Variable Names").
static void parse_registers(parser *p) {
  const scalar_type *type = parse_type(p);
  do {
    const char *name = expect_word(&p->lex, p->arena);
    if (!accept_token(&p->lex, "<")) {
      declare_register(p, name, type);
      continue;
    }
    for (int i = 0, count = parse_size(p); i < count; i++) {
      char numbered[sizeof p->lex.text + 16];
      snprintf(numbered, sizeof numbered, "%s%d", name, i);
      declare_register(p, dg_arena_string(p->arena, numbered), type);
    }
    expect_token(&p->lex, ">");
  } while (accept_token(&p->lex, ","));
}

static symbol *parse_variable(parser *p, space where) {
  const int64_t alignment = accept_token(&p->lex, ".align") ? parse_size(p) : 0;
  const scalar_type *type = parse_type(p);
  if (accept_token(&p->lex, ".ptr")) { // a promise about what a parameter points to
    parse_space(p);
    if (accept_token(&p->lex, ".align")) parse_size(p);
  }
  symbol *s = declare(p, SYMBOL_VARIABLE, expect_word(&p->lex, p->arena));
  s->space = where;
  s->type = type;
  s->alignment = DG_MAX(alignment, type->bytes);
  s->bytes = type->bytes;
  if (accept_token(&p->lex, "[")) {
    s->bytes *= at_token(&p->lex, "]") ? 0 : parse_size(p);
    expect_token(&p->lex, "]");
  }
  return s;
}

symbol *parse_parameter(parser *p, space where) {
  expect_token(&p->lex, ".param");
  return parse_variable(p, where);
}

// "Initializers". Global and const addresses are generic already, so generic(x) is x.
static void parse_initial_value(parser *p, symbol *variable) {
  const bool is_generic = accept_token(&p->lex, "generic");
  if (is_generic) expect_token(&p->lex, "(");
  operand value = parse_operand(p);
  if (is_generic) expect_token(&p->lex, ")");
  if (accept_token(&p->lex, "+")) value.bits += expect_integer(&p->lex);

  const bool is_address = value.symbol && (value.symbol->space == SPACE_GLOBAL || value.symbol->space == SPACE_CONST);
  if (value.kind > OPERAND_F64 && !is_address)
    reject_ptx(p->lex.line, "%s can start only with numbers and addresses of variables", variable->name);
  DG_PUSH(p->arena, variable->values, value);
}

static void parse_initialiser(parser *p, symbol *variable) {
  const bool is_array = accept_token(&p->lex, "{");
  do parse_initial_value(p, variable);
  while (is_array && accept_token(&p->lex, ","));
  if (is_array) expect_token(&p->lex, "}");

  const int64_t bytes = variable->values.count * variable->type->bytes;
  if (!variable->bytes) variable->bytes = bytes;
  if (bytes > variable->bytes) reject_ptx(variable->line, "%s has too many initial values", variable->name);
}

bool parse_declaration(parser *p, bool is_extern) {
  if (p->function && accept_token(&p->lex, ".reg")) {
    parse_registers(p);
  } else {
    const space where = parse_space(p);
    if (where == SPACE_GENERIC) return false;
    symbol *variable = parse_variable(p, where == SPACE_PARAM ? SPACE_LOCAL : where);
    variable->is_extern = is_extern;
    if (where == SPACE_GLOBAL || where == SPACE_CONST) {
      if (is_extern) reject_ptx(variable->line, "%s is not defined in this module", variable->name);
      if (accept_token(&p->lex, "=")) parse_initialiser(p, variable);
      DG_PUSH(p->arena, p->module.device_variables, variable);
    }
  }
  expect_token(&p->lex, ";");
  return true;
}
