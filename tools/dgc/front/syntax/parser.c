#include "syntax/parser.h"

#include <string.h>

#include "input/size_limits.h"

const token *take(parser *p) { return sees(p, TOKEN_END) ? p->next : p->next++; }

bool take_if(parser *p, token_kind kind) { return sees(p, kind) && take(p); }

bool take_on_this_line(parser *p, token_kind kind) { return !at_line_end(p) && take_if(p, kind); }

bool take_word(parser *p, const char *word) {
  return sees(p, TOKEN_NAME) && strcmp(p->next->spelling, word) == 0 && take(p);
}

static void report_expecting(const parser *p, const char *what) {
  // The lexer has reported an invalid token.
  if (sees(p, TOKEN_INVALID)) give_up();
  const char *found = sees(p, TOKEN_END)      ? "the end of the text"
                      : sees(p, TOKEN_STRING) ? "a string"
                                              : format("'%.40s'", p->next->spelling);
  report_error(p->next->at, "expected %s, found %s", what, found);
}

void fail_expecting(const parser *p, const char *what) {
  report_expecting(p, what);
  give_up();
}

void expect(parser *p, token_kind kind, const char *context) {
  if (!take_if(p, kind)) fail_expecting(p, format("'%s' %s", token_spellings[kind], context));
}

identifier expect_name(parser *p, const char *what) {
  if (!sees(p, TOKEN_NAME)) fail_expecting(p, what);
  const token *name = take(p);
  return (identifier){name->spelling, name->at};
}

void expect_statement_end(parser *p) {
  if (at_line_end(p) || sees(p, TOKEN_END) || sees(p, TOKEN_CLOSE_BRACE) || sees(p, TOKEN_SEMICOLON)) return;
  if (sees(p, TOKEN_IF)) fail(p->next->at, "unexpected 'if'; a choice is written 'if c { a } else { b }'");
  fail_expecting(p, "';' or a new line");
}

void nest(parser *p) {
  if (++p->nesting > MAX_NESTING) fail_for_good(p->next->at, "this is nested more than %d levels deep", MAX_NESTING);
}

group open_group(parser *p, token_kind opener, const char *context) {
  const group inside = {p->next, *p};
  nest(p);
  expect(p, opener, context);
  p->in_brackets = opener != TOKEN_OPEN_BRACE;
  return inside;
}

// In token_kind each closing bracket follows its opener.
static token_kind closer_of(const group *inside) { return inside->opener->kind + 1; }

void close_group(parser *p, const group *inside) {
  if (!take_if(p, closer_of(inside))) {
    report_expecting(p, format("'%s'", token_spellings[closer_of(inside)]));
    report_note(inside->opener->at, "to match this '%s'", inside->opener->spelling);
    give_up();
  }
  p->in_brackets = inside->outside.in_brackets;
  p->nesting = inside->outside.nesting;
}

bool has_next_item(parser *p, const group *inside) {
  const bool is_first = p->next == inside->opener + 1;
  if ((is_first || take_if(p, TOKEN_COMMA)) && !sees(p, closer_of(inside))) return true;
  close_group(p, inside);
  return false;
}

bool has_next_line(parser *p, const group *inside) {
  while (take_if(p, TOKEN_SEMICOLON)) continue;
  // Stopping at a declaration reports a missing brace there, and not at the end of the file.
  if (!sees(p, TOKEN_CLOSE_BRACE) && !sees(p, TOKEN_END) && !starts_declaration(p->next)) return true;
  close_group(p, inside);
  return false;
}
