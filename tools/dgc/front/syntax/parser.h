// What the parts of the recursive-descent parser share. docs/language.md has the grammar.
#pragma once

#include "input/errors.h"
#include "syntax/tree.h"

typedef struct {
  const token *next;
  bool in_brackets; // where a line's end means nothing
  int nesting;
} parser;

static inline bool sees(const parser *p, token_kind kind) { return p->next->kind == kind; }
static inline bool at_line_end(const parser *p) { return p->next->starts_line && !p->in_brackets; }

const token *take(parser *p);
bool take_if(parser *p, token_kind kind);
bool take_on_this_line(parser *p, token_kind kind);
bool take_word(parser *p, const char *word); // a contextual keyword

// Fails with "expected `what`, found ...".
_Noreturn void fail_expecting(const parser *p, const char *what);

// `context` completes "expected X": "after the name".
void expect(parser *p, token_kind kind, const char *context);
identifier expect_name(parser *p, const char *what);
void expect_statement_end(parser *p);

// Counts a level of nesting against the limit. The caller restores `nesting`.
void nest(parser *p);

// What is between a pair of (), [] or {}.
typedef struct {
  const token *opener;
  parser outside;
} group;

group open_group(parser *p, token_kind opener, const char *context);
void close_group(parser *p, const group *inside);

// Drives a loop over items between commas, and closes the group after the last.
bool has_next_item(parser *p, const group *inside);

// The same for items that end as statements do.
bool has_next_line(parser *p, const group *inside);

const expression *parse_expression(parser *p);
const expression *parse_postfix(parser *p);
const statement *parse_statement(parser *p);
statement_list parse_block(parser *p, const char *context);
const declaration *parse_local_function(parser *p);

bool starts_declaration(const token *first); // of the file
bool starts_function(const token *first);
