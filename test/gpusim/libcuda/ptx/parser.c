// The top level of a module: its header, and its kernels and functions ("Directives").
#include "ptx/parser.h"

#include <stdlib.h>
#include <string.h>

#include "support/failure.h"

enum { NEWEST_VERSION = 90 };

static void parse_header(parser *p) {
  lexer *lex = &p->lex;
  char *end;
  expect_token(lex, ".version");
  const long major = strtol(lex->text, &end, 10);
  if (*end != '.') reject_token(lex, "a version");
  p->module.version = 10 * DG_MIN(major, 99) + strtol(end + 1, NULL, 10);
  if (p->module.version > NEWEST_VERSION)
    abandon(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "PTX version %s is newer than this driver", lex->text);
  next_token(lex);

  expect_token(lex, ".target");
  if (strncmp(lex->text, "sm_", 3) != 0) reject_token(lex, "a target");
  p->module.target = strtol(lex->text + 3, &end, 10);
  p->module.target_is_exact = *end == 'a';
  next_token(lex);
  while (accept_token(lex, ",")) expect_word(lex, p->arena);

  expect_token(lex, ".address_size");
  expect_token(lex, "64");
}

static symbol_list parse_parameters(parser *p, space where) {
  symbol_list list = {0};
  if (!accept_token(&p->lex, "(") || accept_token(&p->lex, ")")) return list;
  do DG_PUSH(p->arena, list, parse_parameter(p, where));
  while (accept_token(&p->lex, ","));
  expect_token(&p->lex, ")");
  return list;
}

static void parse_extents(lexer *lex, int extents[3]) {
  extents[0] = expect_integer(lex);
  for (int i = 1; i < 3; i++) extents[i] = accept_token(lex, ",") ? expect_integer(lex) : 1;
}

// "Performance-Tuning Directives". Only two of them constrain a launch.
static void parse_tuning(parser *p, function *f) {
  for (lexer *lex = &p->lex;;) {
    if (accept_token(lex, ".maxntid"))
      parse_extents(lex, f->maxntid);
    else if (accept_token(lex, ".reqntid"))
      parse_extents(lex, f->reqntid);
    else if (accept_token(lex, ".minnctapersm") || accept_token(lex, ".maxnreg"))
      expect_integer(lex);
    else if (!accept_token(lex, ".noreturn") && !skip_annotation(p))
      return;
  }
}

// A prototype and the definition after it are one function.
static function *function_named(parser *p, const char *name) {
  const symbol *known = table_get(&p->names, name);
  if (known && known->function) return known->function;
  return declare(p, SYMBOL_FUNCTION, name)->function = DG_NEW(p->arena, function, 1);
}

static void parse_function(parser *p, bool is_kernel) {
  const int64_t outer = p->in_scope.count;
  function parsed = {.line = p->lex.line, .is_kernel = is_kernel};
  parsed.results = parse_parameters(p, SPACE_LOCAL);
  parsed.name = expect_word(&p->lex, p->arena);
  parsed.parameters = parse_parameters(p, is_kernel ? SPACE_PARAM : SPACE_LOCAL);
  parse_tuning(p, &parsed);
  parsed.is_defined = !accept_token(&p->lex, ";");
  if (parsed.is_defined) {
    p->function = &parsed;
    p->labels = (table){0};
    parse_block(p);
    p->function = NULL;
  }
  leave_scope(p, outer);

  function *f = function_named(p, parsed.name);
  if (!parsed.is_defined) return;
  if (f->is_defined) reject_ptx(parsed.line, "%s is defined twice", parsed.name);
  *f = parsed;
  if (is_kernel) DG_PUSH(p->arena, p->module.kernels, f);
}

static void parse_top_level(parser *p) {
  lexer *lex = &p->lex;
  if (skip_annotation(p)) return;
  const bool is_extern = accept_token(lex, ".extern");
  if (at_token(lex, ".visible") || at_token(lex, ".weak") || at_token(lex, ".common")) next_token(lex);

  if (accept_token(lex, ".entry"))
    parse_function(p, true);
  else if (accept_token(lex, ".func"))
    parse_function(p, false);
  else if (!parse_declaration(p, is_extern))
    reject_token(lex, "a kernel, a function or a variable");
}

ptx_module parse_ptx(dg_arena *arena, const char *text) {
  parser p = {arena, {.rest = text, .line = 1}};
  next_token(&p.lex);
  declare_special_registers(&p);
  parse_header(&p);
  while (p.lex.kind != TOKEN_END) parse_top_level(&p);
  return p.module;
}
