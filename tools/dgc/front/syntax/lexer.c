#include "syntax/lexer.h"

#include <ctype.h>
#include <string.h>

#include "input/errors.h"
#include "input/size_limits.h"
#include "support/unicode.h"

// clang-format off
const char *const token_spellings[TOKEN_KIND_COUNT] = {
  [TOKEN_AND] = "and", "else", "for", "if", "in", "let", "not", "or", "return", "var",
  [TOKEN_ELLIPSIS] = "...", "->", "+=", "-=", "*=", "/=",
  [TOKEN_EQUAL] = "==", "!=", "<=", ">=", "<", ">", "=",
  [TOKEN_PLUS] = "+", "-", "*", "/", "%", "@", "^",
  [TOKEN_COMMA] = ",", ":", ";",
  [TOKEN_OPEN_PAREN] = "(", ")", "[", "]", "{", "}",
};

// Habits from other languages, and what comes of pasting from a paper.
static const struct {
  const char *written, *meant;
} lookalikes[] = {
  {"**", "^"}, {"&&", "and"}, {"||", "or"}, {"&", "and"}, {"|", "or"}, {"!", "not"}, {"#", "//"}, {"'", "\""},
  {"−", "-"}, {"–", "-"}, {"×", "*"}, {"·", "*"}, {"⋅", "*"}, {"÷", "/"}, {"≤", "<="}, {"≥", ">="}, {"≠", "!="},
  {"→", "->"}, {"…", "..."}, {"“", "\""}, {"”", "\""},
};
// clang-format on

typedef struct {
  const source *file;
  const char *next;
  int line, column;
} lexer;

static MlirLocation position(const lexer *in) { return location_in(in->file, in->line, in->column); }

static bool starts_with(const char *bytes, const char *prefix) { return strncmp(bytes, prefix, strlen(prefix)) == 0; }

static void skip(lexer *in, size_t length) {
  for (; length; length--, in->next++) {
    in->line += *in->next == '\n';
    in->column = *in->next == '\n' ? 1 : in->column + ((*in->next & 0xC0) != 0x80);
  }
}

static bool check_encoding(lexer in) {
  while (in.next < in.file->bytes + in.file->length) {
    uint32_t character;
    const int length = decode_character(in.next, &character);
    if (!length || !character) {
      report_error(position(&in), "byte 0x%02X is not text in UTF-8; save the file as UTF-8", (unsigned char)*in.next);
      return false;
    }
    skip(&in, length);
  }
  return true;
}

static void skip_blanks_and_comments(lexer *in) {
  for (;;) {
    skip(in, strspn(in->next, " \t\n\f\v"));
    if (starts_with(in->next, "//")) {
      skip(in, strcspn(in->next, "\n"));
    } else if (starts_with(in->next, "/*")) {
      const char *end = strstr(in->next + 2, "*/");
      if (!end) report_error(position(in), "this comment never ends; close it with '*/'");
      skip(in, end ? (size_t)(end + 2 - in->next) : strlen(in->next));
    } else {
      return;
    }
  }
}

static int find_lookalike(const char *bytes) {
  if (starts_with(bytes, "!=")) return -1;
  for (int i = 0; i < DG_COUNT(lookalikes); i++)
    if (starts_with(bytes, lookalikes[i].written)) return i;
  return -1;
}

// Beyond ASCII, everything can be in a name but controls, spaces, invisible marks and general punctuation.
static bool is_letter(uint32_t c) {
  if (c < 0x80) return isalpha(c) || c == '_';
  const bool is_prime = c >= 0x2032 && c <= 0x2034;
  return c > 0xA0 && c != 0xAD && (c < 0x2000 || c > 0x206F || is_prime) && c != 0x3000 && c != 0xFEFF;
}

static size_t name_length(const char *bytes) {
  for (size_t length = 0;;) {
    uint32_t c;
    const int width = decode_character(bytes + length, &c);
    if (c < 0x80 ? !is_letter(c) && !isdigit(c) : !is_letter(c) || find_lookalike(bytes + length) >= 0) return length;
    length += width;
  }
}

static size_t number_length(const char *bytes) {
  static const char digits[] = "0123456789";
  const char *end = bytes + strspn(bytes, digits);
  if (*end == '.') end += 1 + strspn(end + 1, digits);
  if (*end == 'e' || *end == 'E') {
    const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
    if (isdigit((unsigned char)*exponent)) end = exponent + strspn(exponent, digits);
  }
  return end - bytes;
}

static token take_token(lexer *in, token_kind kind, size_t length) {
  const size_t quote = kind == TOKEN_STRING;
  const char *spelling = ir_intern(format("%.*s", (int)(length - 2 * quote), in->next + quote));
  const token taken = {.kind = kind, .at = position(in), .spelling = spelling};
  skip(in, length);
  return taken;
}

static token take_invalid(lexer *in, size_t length, const char *complaint) {
  report_error(position(in), "%s", complaint);
  return take_token(in, TOKEN_INVALID, length);
}

static token scan_name(lexer *in) {
  const size_t length = name_length(in->next);
  if (length > MAX_NAME_BYTES) return take_invalid(in, length, format("a name has at most %d bytes", MAX_NAME_BYTES));
  token name = take_token(in, TOKEN_NAME, length);
  const int reserved = find_word(name.spelling, token_spellings, TOKEN_ELLIPSIS);
  if (reserved >= 0) name.kind = reserved;
  return name;
}

static token scan_number(lexer *in) {
  const size_t length = number_length(in->next), suffix = name_length(in->next + length);
  if (!suffix) return take_token(in, TOKEN_NUMBER, length);
  return take_invalid(in, length + suffix,
                      "a number runs into a name; numbers look like 2.5e-3, and products need '*'");
}

static token scan_string(lexer *in) {
  const size_t length = 1 + strcspn(in->next + 1, "\"\n");
  if (in->next[length] == '"') return take_token(in, TOKEN_STRING, length + 1);
  return take_invalid(in, length, "this string has no closing '\"' on its line");
}

static token scan_token(lexer *in) {
  uint32_t c;
  const int width = decode_character(in->next, &c), lookalike = find_lookalike(in->next);
  if (!c) return take_token(in, TOKEN_END, 0);
  if (lookalike >= 0) {
    const char *written = lookalikes[lookalike].written;
    const size_t length = strchr("#'", *written) ? strcspn(in->next, "\n") : strlen(written);
    return take_invalid(in, length, format("unexpected '%s'; write '%s'", written, lookalikes[lookalike].meant));
  }
  if (is_letter(c)) return scan_name(in);
  if (isdigit((unsigned char)in->next[c == '.'])) return scan_number(in);
  if (c == '"') return scan_string(in);
  for (token_kind kind = TOKEN_ELLIPSIS; kind < TOKEN_KIND_COUNT; kind++)
    if (starts_with(in->next, token_spellings[kind])) return take_token(in, kind, strlen(token_spellings[kind]));
  const bool is_visible = c > ' ' && c < 0x7F;
  return take_invalid(in, width, is_visible ? format("unexpected '%c'", c) : format("unexpected character U+%04X", c));
}

static void mark_enclosed(token *tokens, int64_t count) {
  for (int64_t i = count - 1, closers = 0; i >= 0; i--) {
    tokens[i].is_enclosed = closers > 0;
    closers += (tokens[i].kind == TOKEN_CLOSE_BRACE) - (closers > 0 && tokens[i].kind == TOKEN_OPEN_BRACE);
  }
}

const token *tokenize(const source *file) {
  lexer in = {file, file->bytes, 1, 1};
  if (!check_encoding(in)) return NULL;
  LIST(token) tokens = {0};
  for (token next = {.kind = TOKEN_INVALID}; next.kind != TOKEN_END;) {
    const lexer after_previous = in;
    skip_blanks_and_comments(&in);
    const bool starts_line = !tokens.count || in.line > after_previous.line;
    next = scan_token(&in);
    next.starts_line = starts_line;
    if (next.kind == TOKEN_END) next.at = position(&after_previous);
    PUSH(tokens, next);
  }
  mark_enclosed(tokens.items, tokens.count);
  return tokens.items;
}
