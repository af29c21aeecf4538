// Expressions, by precedence climbing.
#include <math.h>
#include <stdlib.h>

#include "syntax/parser.h"

typedef enum { NOT_INFIX, DISJUNCTION, CONJUNCTION, NEGATION, COMPARISON, SUM, PRODUCT, SIGN, POWER } precedence;

static const precedence precedences[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = DISJUNCTION,     [TOKEN_AND] = CONJUNCTION,
    [TOKEN_EQUAL] = COMPARISON,   [TOKEN_NOT_EQUAL] = COMPARISON,
    [TOKEN_LESS] = COMPARISON,    [TOKEN_LESS_EQUAL] = COMPARISON,
    [TOKEN_GREATER] = COMPARISON, [TOKEN_GREATER_EQUAL] = COMPARISON,
    [TOKEN_PLUS] = SUM,           [TOKEN_MINUS] = SUM,
    [TOKEN_STAR] = PRODUCT,       [TOKEN_SLASH] = PRODUCT,
    [TOKEN_PERCENT] = PRODUCT,    [TOKEN_AT] = PRODUCT,
    [TOKEN_CARET] = POWER,
};

static expression *new_expression(expression_kind kind, MlirLocation at) { return COPY((expression){kind, at}); }

static const expression *parse_item(parser *p) {
  if (!sees(p, TOKEN_ELLIPSIS)) return parse_expression(p);
  expression *splice = new_expression(EXPRESSION_SPLICE, take(p)->at);
  splice->spliced = parse_expression(p);
  return splice;
}

static const expression *parse_comprehension(parser *p, const group *brackets, const expression *item) {
  expression *node = new_expression(EXPRESSION_COMPREHENSION, brackets->opener->at);
  node->comprehension.item = item;
  while (sees(p, TOKEN_FOR) || sees(p, TOKEN_IF)) {
    labelled clause = {0};
    nest(p);
    if (take(p)->kind == TOKEN_FOR) {
      clause.label = expect_name(p, "a name after 'for'");
      expect(p, TOKEN_IN, "after the loop's name");
    }
    clause.value = parse_expression(p);
    PUSH(node->comprehension.clauses, clause);
  }
  close_group(p, brackets);
  return node;
}

static const expression *parse_list(parser *p) {
  expression *node = new_expression(EXPRESSION_LIST, p->next->at);
  for (const group brackets = open_group(p, TOKEN_OPEN_BRACKET, ""); has_next_item(p, &brackets);) {
    const expression *item = parse_item(p);
    if (!node->list.count && sees(p, TOKEN_FOR)) return parse_comprehension(p, &brackets, item);
    PUSH(node->list, item);
  }
  return node;
}

static const expression *parse_arm(parser *p, const char *context) {
  expression *node = new_expression(EXPRESSION_BLOCK, p->next->at);
  const group braces = open_group(p, TOKEN_OPEN_BRACE, context);
  while (sees(p, TOKEN_LET) || starts_function(p->next)) {
    PUSH(node->block.lets, parse_statement(p));
    take_if(p, TOKEN_SEMICOLON);
  }
  p->in_brackets = true; // only the brace can end it
  node->block.result = parse_expression(p);
  close_group(p, &braces);
  return node->block.lets.count ? node : node->block.result;
}

static const expression *parse_choice(parser *p) {
  expression *node = new_expression(EXPRESSION_IF, take(p)->at);
  nest(p);
  node->choice.condition = parse_expression(p);
  node->choice.then = parse_arm(p, "after the condition");
  if (!take_if(p, TOKEN_ELSE)) fail(node->at, "an 'if' that gives a value needs an 'else'");
  node->choice.otherwise = sees(p, TOKEN_IF) ? parse_choice(p) : parse_arm(p, "after 'else'");
  p->nesting--;
  return node;
}

static const expression *parse_number(parser *p) {
  expression *node = new_expression(EXPRESSION_NUMBER, p->next->at);
  node->number = strtod(take(p)->spelling, NULL);
  if (isinf(node->number)) fail(node->at, "this number is too large for double precision; infinity is 'inf'");
  return node;
}

static const expression *parse_primary(parser *p) {
  switch (p->next->kind) {
  case TOKEN_NUMBER: return parse_number(p);
  case TOKEN_OPEN_BRACKET: return parse_list(p);
  case TOKEN_IF: return parse_choice(p);
  case TOKEN_NAME:
  case TOKEN_STRING: {
    expression *node = new_expression(sees(p, TOKEN_NAME) ? EXPRESSION_NAME : EXPRESSION_STRING, p->next->at);
    node->name = take(p)->spelling;
    return node;
  }
  case TOKEN_OPEN_PAREN: {
    const group parentheses = open_group(p, TOKEN_OPEN_PAREN, "");
    const expression *inner = parse_expression(p);
    close_group(p, &parentheses);
    return inner;
  }
  default: fail_expecting(p, "an expression");
  }
}

static const expression *parse_call(parser *p, const expression *callee) {
  expression *node = new_expression(EXPRESSION_CALL, callee->at);
  node->call.callee = callee;
  bool has_label = false;
  for (const group parentheses = open_group(p, TOKEN_OPEN_PAREN, ""); has_next_item(p, &parentheses);) {
    labelled argument = {0};
    if (sees(p, TOKEN_NAME) && p->next[1].kind == TOKEN_ASSIGN) {
      argument.label = expect_name(p, "a name");
      has_label = take(p);
    } else if (has_label) {
      fail_expecting(p, "'name = value', since the argument before has a name");
    }
    argument.value = parse_expression(p);
    PUSH(node->call.arguments, argument);
  }
  return node;
}

static const expression *parse_slice_bound(parser *p) {
  return sees(p, TOKEN_COLON) || sees(p, TOKEN_COMMA) || sees(p, TOKEN_CLOSE_BRACKET) ? NULL : parse_expression(p);
}

static const expression *parse_subscript(parser *p) {
  const MlirLocation at = p->next->at;
  const expression *start = sees(p, TOKEN_COLON) ? NULL : parse_expression(p);
  if (!take_if(p, TOKEN_COLON)) return start;
  expression *node = new_expression(EXPRESSION_SLICE, at);
  node->slice.start = start;
  node->slice.stop = parse_slice_bound(p);
  if (take_if(p, TOKEN_COLON)) node->slice.step = parse_slice_bound(p);
  return node;
}

static const expression *parse_index(parser *p, const expression *base) {
  expression *node = new_expression(EXPRESSION_INDEX, base->at);
  node->index.base = base;
  const group brackets = open_group(p, TOKEN_OPEN_BRACKET, "");
  if (sees(p, TOKEN_CLOSE_BRACKET)) fail_expecting(p, "an index");
  while (has_next_item(p, &brackets)) PUSH(node->index.subscripts, parse_subscript(p));
  return node;
}

const expression *parse_postfix(parser *p) {
  const int nesting = p->nesting;
  const expression *node = parse_primary(p);
  // Each call or index makes the tree deeper, and the evaluator recurses over it.
  for (; !at_line_end(p) && (sees(p, TOKEN_OPEN_PAREN) || sees(p, TOKEN_OPEN_BRACKET)); p->nesting++)
    node = sees(p, TOKEN_OPEN_PAREN) ? parse_call(p, node) : parse_index(p, node);
  p->nesting = nesting;
  return node;
}

static const expression *parse_infix(parser *p, precedence loosest);

static operation parse_operation(parser *p, precedence operand) {
  const token *symbol = take(p);
  nest(p);
  const operation parsed = {symbol->kind, symbol->at, parse_infix(p, operand)};
  p->nesting--;
  return parsed;
}

static const expression *parse_prefix(parser *p) {
  if (!sees(p, TOKEN_NOT) && !sees(p, TOKEN_MINUS) && !sees(p, TOKEN_PLUS)) return parse_postfix(p);
  expression *node = new_expression(EXPRESSION_PREFIX, p->next->at);
  node->prefix = parse_operation(p, sees(p, TOKEN_NOT) ? NEGATION : SIGN);
  return node;
}

// The operators at or above `loosest`, as a flat list to be applied from the left, so a long sum needs no deep
// recursion. Each right operand takes whatever binds tighter; that of `^` also takes further powers.
static const expression *parse_infix(parser *p, precedence loosest) {
  const expression *first = parse_prefix(p);
  if (at_line_end(p) || precedences[p->next->kind] < loosest) return first;
  expression *node = new_expression(EXPRESSION_INFIX, first->at);
  node->infix.first = first;
  for (precedence previous = NOT_INFIX, level; !at_line_end(p) && (level = precedences[p->next->kind]) >= loosest;) {
    if (level == COMPARISON && previous == COMPARISON)
      fail(p->next->at, "comparisons do not chain; write 'a < b and b < c'");
    PUSH(node->infix.rest, parse_operation(p, level == POWER ? POWER : level + 1));
    previous = level;
  }
  return node;
}

const expression *parse_expression(parser *p) { return parse_infix(p, DISJUNCTION); }
