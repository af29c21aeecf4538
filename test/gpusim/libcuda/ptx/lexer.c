#include "ptx/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/failure.h"

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '%'; }

// Where the space or comment at `p` ends; `p` if there is none.
static const char *end_of_blank(const char *p, int line) {
  if (isspace((unsigned char)*p)) return p + 1;
  if (p[0] == '/' && p[1] == '/') return p + strcspn(p, "\n");
  if (p[0] != '/' || p[1] != '*') return p;
  const char *close = strstr(p + 2, "*/");
  if (!close) reject_ptx(line, "the comment does not end");
  return close + 2;
}

static const char *end_of_word(const char *p) {
  for (;;) {
    if (is_name_character(*p) || *p == '.')
      p++;
    else if (p[0] == ':' && p[1] == ':')
      p += 2;
    else
      return p;
  }
}

static const char *end_of_number(const char *start) {
  const char *end = end_of_word(start);
  const bool exponent_follows = tolower(end[-1]) == 'e' && !isalpha(start[1]) && (*end == '+' || *end == '-');
  return exponent_follows ? end_of_word(end + 1) : end;
}

static const char *end_of_token(const char *p, token_kind kind) {
  switch (kind) {
  case TOKEN_END: return p;
  case TOKEN_WORD: return end_of_word(p);
  case TOKEN_NUMBER: return end_of_number(p);
  case TOKEN_PUNCTUATION: return p + 1;
  case TOKEN_STRING: p += 1 + strcspn(p + 1, "\"\n"); return p + (*p == '"');
  case TOKEN_DIRECTIVE: break;
  }
  for (p++; is_name_character(*p);) p++;
  return p;
}

static token_kind kind_starting_with(char c) {
  if (!c) return TOKEN_END;
  if (c == '.') return TOKEN_DIRECTIVE;
  if (c == '"') return TOKEN_STRING;
  if (isdigit((unsigned char)c)) return TOKEN_NUMBER;
  return is_name_character(c) ? TOKEN_WORD : TOKEN_PUNCTUATION;
}

void next_token(lexer *lex) {
  const char *start = lex->rest;
  for (const char *end; (end = end_of_blank(start, lex->line)) != start;)
    for (; start < end; start++) lex->line += *start == '\n';

  lex->kind = kind_starting_with(*start);
  lex->rest = end_of_token(start, lex->kind);
  const size_t length = lex->rest - start;
  if (length >= sizeof lex->text) reject_ptx(lex->line, "a token of %zu characters is too long", length);
  memcpy(lex->text, start, length);
  lex->text[length] = '\0';
}

bool at_token(const lexer *lex, const char *text) { return lex->text[0] == text[0] && !strcmp(lex->text, text); }

bool accept_token(lexer *lex, const char *text) {
  if (!at_token(lex, text)) return false;
  next_token(lex);
  return true;
}

void reject_token(const lexer *lex, const char *expected) {
  if (lex->kind == TOKEN_END) reject_ptx(lex->line, "expected %s, found the end of the text", expected);
  reject_ptx(lex->line, "expected %s, found '%s'", expected, lex->text);
}

void expect_token(lexer *lex, const char *text) {
  if (accept_token(lex, text)) return;
  char quoted[32];
  snprintf(quoted, sizeof quoted, "'%s'", text);
  reject_token(lex, quoted);
}

void skip_line(lexer *lex) {
  lex->rest += strcspn(lex->rest, "\n");
  next_token(lex);
}

void skip_past(lexer *lex, const char *text) {
  while (lex->kind != TOKEN_END && !at_token(lex, text)) next_token(lex);
  expect_token(lex, text);
}

const char *expect_word(lexer *lex, dg_arena *arena) {
  if (lex->kind != TOKEN_WORD) reject_token(lex, "a name");
  const char *word = dg_arena_string(arena, lex->text);
  next_token(lex);
  return word;
}

uint64_t expect_integer(lexer *lex) {
  if (lex->kind != TOKEN_NUMBER) reject_token(lex, "an integer");
  char *end;
  const bool is_binary = tolower(lex->text[1]) == 'b';
  const uint64_t value = is_binary ? strtoull(lex->text + 2, &end, 2) : strtoull(lex->text, &end, 0);
  if (*end && strcmp(end, "U") != 0) reject_token(lex, "an integer");
  next_token(lex);
  return value;
}
