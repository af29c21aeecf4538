// From a source's bytes to its tokens.
#pragma once

#include "input/source.h"

// clang-format off
typedef enum {
  TOKEN_END, TOKEN_INVALID, // which has been reported
  TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING,
  // The only reserved words. All others, such as `kernel` and `out`, are names that the parser knows by their place.
  TOKEN_AND, TOKEN_ELSE, TOKEN_FOR, TOKEN_IF, TOKEN_IN, TOKEN_LET, TOKEN_NOT, TOKEN_OR, TOKEN_RETURN, TOKEN_VAR,
  // Each comes before any that is its prefix.
  TOKEN_ELLIPSIS, TOKEN_ARROW, TOKEN_PLUS_ASSIGN, TOKEN_MINUS_ASSIGN, TOKEN_STAR_ASSIGN, TOKEN_SLASH_ASSIGN,
  TOKEN_EQUAL, TOKEN_NOT_EQUAL, TOKEN_LESS_EQUAL, TOKEN_GREATER_EQUAL, TOKEN_LESS, TOKEN_GREATER, TOKEN_ASSIGN,
  TOKEN_PLUS, TOKEN_MINUS, TOKEN_STAR, TOKEN_SLASH, TOKEN_PERCENT, TOKEN_AT, TOKEN_CARET,
  TOKEN_COMMA, TOKEN_COLON, TOKEN_SEMICOLON,
  TOKEN_OPEN_PAREN, TOKEN_CLOSE_PAREN, TOKEN_OPEN_BRACKET, TOKEN_CLOSE_BRACKET, TOKEN_OPEN_BRACE, TOKEN_CLOSE_BRACE,
  TOKEN_KIND_COUNT
} token_kind;
// clang-format on

extern const char *const token_spellings[TOKEN_KIND_COUNT];

typedef struct {
  token_kind kind;
  bool starts_line;
  bool is_enclosed; // by a '}' that comes later
  MlirLocation at;
  const char *spelling; // interned; a string's is without its quotes
} token;

// The last is TOKEN_END. Returns NULL, having said why, if the source is not UTF-8 text.
const token *tokenize(const source *file);
