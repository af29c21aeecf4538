// What the parser's files share.
#pragma once

#include "ptx/lexer.h"
#include "ptx/syntax.h"
#include "support/table.h"

typedef struct {
  dg_arena *arena;
  lexer lex;
  ptx_module module;
  table names;
  symbol_list in_scope; // in order of declaration
  function *function;   // being parsed, or NULL
  table labels;         // of that function
} parser;

// declarations.c
symbol *declare(parser *p, symbol_kind kind, const char *name);
// Forgets all but the first `count` symbols in scope.
void leave_scope(parser *p, int64_t count);
void declare_special_registers(parser *p);
symbol *parse_parameter(parser *p, space where);
// False, with nothing consumed, if no declaration starts here.
bool parse_declaration(parser *p, bool is_extern);

// statements.c
operand parse_operand(parser *p);
// Skips a directive that has no bearing on what a program computes, if one starts here.
bool skip_annotation(parser *p);
void parse_block(parser *p);
