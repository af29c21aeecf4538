#include <string.h>

#include "syntax/parser.h"

// What each assignment does before it assigns.
static const token_kind assignment_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_ASSIGN] = TOKEN_ASSIGN,    [TOKEN_PLUS_ASSIGN] = TOKEN_PLUS,   [TOKEN_MINUS_ASSIGN] = TOKEN_MINUS,
    [TOKEN_STAR_ASSIGN] = TOKEN_STAR, [TOKEN_SLASH_ASSIGN] = TOKEN_SLASH,
};

static void parse_let(parser *p, statement *node) {
  node->kind = STATEMENT_LET;
  node->declared = expect_name(p, "a name after 'let'");
  expect(p, TOKEN_ASSIGN, "after the name");
  node->value = parse_expression(p);
}

static void parse_var(parser *p, statement *node) {
  node->kind = STATEMENT_VAR;
  node->declared = expect_name(p, "a name after 'var'");
  if (take_if(p, TOKEN_COLON)) node->type = parse_postfix(p);
  if (take_on_this_line(p, TOKEN_ASSIGN)) node->value = parse_expression(p);
  if (!node->type && !node->value) fail_expecting(p, "':' and a space, or '=' and a value");
}

static void parse_fn(parser *p, statement *node) {
  node->kind = STATEMENT_FN;
  node->function = parse_local_function(p);
  node->declared = node->function->declared;
}

static bool may_break(statement_list statements) {
  EACH (each, statements)
    if ((*each)->kind == STATEMENT_BREAK || ((*each)->kind == STATEMENT_IF && (*each)->has_break)) return true;
  return false;
}

static void parse_for(parser *p, statement *node) {
  node->kind = STATEMENT_FOR;
  node->declared = expect_name(p, "a name after 'for'");
  expect(p, TOKEN_IN, "after the loop's name");
  node->value = parse_expression(p);
  node->body = parse_block(p, "before the loop's body");
  node->has_break = may_break(node->body);
}

static void parse_if(parser *p, statement *node) {
  node->kind = STATEMENT_IF;
  node->value = parse_expression(p);
  node->body = parse_block(p, "after the condition");
  node->has_break = may_break(node->body);
  if (!take_if(p, TOKEN_ELSE)) return;
  if (sees(p, TOKEN_IF)) {
    nest(p);
    PUSH(node->otherwise, parse_statement(p));
    p->nesting--;
  } else {
    node->otherwise = parse_block(p, "after 'else'");
  }
  node->has_break |= may_break(node->otherwise);
}

static void parse_return(parser *p, statement *node) {
  node->kind = STATEMENT_RETURN;
  if (at_line_end(p)) fail(node->at, "'return' needs a value, on the same line");
  node->value = parse_expression(p);
}

// `break` and `while` are not reserved. They are names wherever they could start an assignment.
static bool sees_word(const parser *p, const char *word) {
  if (!sees(p, TOKEN_NAME) || strcmp(p->next->spelling, word) != 0) return false;
  return !assignment_operators[p->next[1].kind] && (p->next[1].kind != TOKEN_OPEN_BRACKET || p->next[1].starts_line);
}

static void parse_break(parser *p, statement *node) {
  node->kind = STATEMENT_BREAK;
  take(p);
}

static void parse_assignment(parser *p, statement *node) {
  if (p->next->kind >= TOKEN_PLUS && p->next->kind <= TOKEN_CARET && p->next->starts_line)
    fail(node->at, "a statement cannot start with '%s'; to continue the line before, end that line with the operator",
         p->next->spelling);
  if (!sees(p, TOKEN_NAME)) fail_expecting(p, "a statement");
  if (sees_word(p, "while"))
    fail(node->at, "there is no 'while', since every loop needs a bound; for 'while c { ... }' write "
                   "'for turn in range(1000) { if not c { break }; ... }'");
  node->kind = STATEMENT_ASSIGN;
  node->target = parse_expression(p);
  node->symbol = assignment_operators[p->next->kind];
  if (!node->symbol && (at_line_end(p) || sees(p, TOKEN_CLOSE_BRACE) || sees(p, TOKEN_SEMICOLON)))
    fail(node->at, "this value is not used; assign it, name it with 'let', or 'return' it");
  if (!node->symbol) fail_expecting(p, "'='");
  take(p);
  node->value = parse_expression(p);
}

const statement *parse_statement(parser *p) {
  static void (*const after_keyword[TOKEN_KIND_COUNT])(parser *, statement *) = {
      [TOKEN_LET] = parse_let, [TOKEN_VAR] = parse_var,       [TOKEN_FOR] = parse_for,
      [TOKEN_IF] = parse_if,   [TOKEN_RETURN] = parse_return,
  };
  statement *node = COPY((statement){.at = p->next->at});
  if (after_keyword[p->next->kind])
    after_keyword[take(p)->kind](p, node);
  else if (starts_function(p->next))
    parse_fn(p, node);
  else if (sees_word(p, "break"))
    parse_break(p, node);
  else
    parse_assignment(p, node);
  expect_statement_end(p);
  return node;
}

// Whether a line that begins here is a new statement, even if a bracket before it was left open.
static bool surely_starts_statement(const token *first) {
  if (first->kind == TOKEN_NAME) return assignment_operators[first[1].kind] || starts_function(first);
  return first->kind == TOKEN_LET || first->kind == TOKEN_VAR || first->kind == TOKEN_RETURN;
}

// Moves from the start of a statement that has an error at `fault` to the start of the next.
static void skip_statement(parser *p, const token *fault) {
  const token *const first = p->next;
  for (int braces = 0, brackets = 0; !sees(p, TOKEN_END) && !starts_declaration(p->next); take(p)) {
    const bool could_start = sees(p, TOKEN_NAME) || sees(p, TOKEN_FOR) || sees(p, TOKEN_IF);
    const bool starts = p->next->starts_line && (surely_starts_statement(p->next) || (could_start && brackets <= 0));
    if (!braces && sees(p, TOKEN_CLOSE_BRACE)) return;
    if (!braces && p->next > first && p->next >= fault && (starts || sees(p, TOKEN_SEMICOLON))) return;
    braces += sees(p, TOKEN_OPEN_BRACE) - sees(p, TOKEN_CLOSE_BRACE);
    brackets += sees(p, TOKEN_OPEN_PAREN) + sees(p, TOKEN_OPEN_BRACKET);
    brackets -= sees(p, TOKEN_CLOSE_PAREN) + sees(p, TOKEN_CLOSE_BRACKET);
  }
  give_up(); // the block's end is lost too
}

typedef struct {
  parser *p;
  statement_list statements;
} block_in_progress;

static void add_statement(void *context) {
  block_in_progress *block = context;
  PUSH(block->statements, parse_statement(block->p));
}

statement_list parse_block(parser *p, const char *context) {
  block_in_progress block = {.p = p};
  for (const group braces = open_group(p, TOKEN_OPEN_BRACE, context); has_next_line(p, &braces);) {
    const parser before = *p;
    if (attempt(add_statement, &block)) continue;
    const token *fault = p->next;
    *p = before;
    skip_statement(p, fault);
  }
  return block.statements;
}
