// Tokens of PTX ("Syntax"), one at a time.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef enum {
  TOKEN_END,
  TOKEN_WORD,      // with any dots inside it: ld.global.f64, %tid.x
  TOKEN_DIRECTIVE, // .reg
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_PUNCTUATION,
} token_kind;

typedef struct {
  const char *rest;
  // The current token.
  token_kind kind;
  int line;
  char text[1024];
} lexer;

void next_token(lexer *lex);
bool at_token(const lexer *lex, const char *text);
bool accept_token(lexer *lex, const char *text);
void expect_token(lexer *lex, const char *text);
_Noreturn void reject_token(const lexer *lex, const char *expected);
void skip_line(lexer *lex);
void skip_past(lexer *lex, const char *text);

const char *expect_word(lexer *lex, dg_arena *arena);
uint64_t expect_integer(lexer *lex);
