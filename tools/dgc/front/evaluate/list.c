// Lists, splices and comprehensions. A list of tensors is a tensor.
#include "evaluate/evaluator.h"

// What it costs, in steps, to keep a row and to bind a name.
enum { ROW_STEPS = 16, TURN_STEPS = 64 };

typedef struct {
  tensor_list rows;
  object_list others;
} collection;

int count_turns(operand sequence) {
  const int count = count_items(sequence, "for");
  if (count > MAX_ITERATIONS)
    fail(sequence.at, "loops are unrolled, and this one has %d turns, more than the limit of %d", count,
         MAX_ITERATIONS);
  return count;
}

scope *scope_of_turn(const evaluator *e, identifier name, object item) {
  spend(work_at(e, name.at), TURN_STEPS);
  scope *turn = new_scope(e->scope);
  binding *variable = add_binding(turn, BINDING_LOCAL, name);
  define(variable, item);
  variable->follows_loop = true;
  return turn;
}

static void collect(const evaluator *e, collection *into, object item, MlirLocation at) {
  spend(work_at(e, at), ROW_STEPS);
  if (item.kind == OBJECT_LIST) fail(at, "only tensors nest; '...x' splices the items of the list x");
  if (item.kind == OBJECT_TENSOR)
    PUSH(into->rows, item.tensor);
  else
    PUSH(into->others, item);
  if (into->rows.count && into->others.count)
    fail(at, "a list cannot hold both %s and %s", describe_tensor(into->rows.items[0]),
         describe(into->others.items[0]));
}

static void collect_item(evaluator *e, collection *into, const expression *item) {
  if (item->kind != EXPRESSION_SPLICE) {
    collect(e, into, evaluate(e, item).value, item->at);
    return;
  }
  const operand sequence = evaluate(e, item->spliced);
  for (int i = 0, count = count_items(sequence, "..."); i < count; i++)
    collect(e, into, item_of(sequence.value, i), item->at);
}

static bool collect_at_once(const evaluator *e, collection *into, const expression *node, int clause, object sequence) {
  const expression *item = node->comprehension.item;
  if (clause + 1 < node->comprehension.clauses.count || item->kind == EXPRESSION_SPLICE ||
      sequence.kind != OBJECT_TENSOR)
    return false;
  const tensor_list rows = tabulate(e, item, node->comprehension.clauses.items[clause].label, sequence.tensor);
  EACH (row, rows) collect(e, into, tensor_object(*row), item->at);
  return rows.count;
}

static void run_clauses(const evaluator *e, collection *into, const expression *node, int first) {
  evaluator inner = *e;
  deepen(&inner, node->at);
  if (first == node->comprehension.clauses.count) {
    collect_item(&inner, into, node->comprehension.item);
    return;
  }
  const labelled clause = node->comprehension.clauses.items[first];
  const operand value = evaluate(&inner, clause.value);
  if (!clause.label.name) {
    const tensor filter = as_condition(value, "if");
    if (!is_known(filter))
      fail(value.at, "a comprehension's 'if' must be known at compile time, as it sets the length");
    if (is_constant(filter.terms[0], 1)) run_clauses(&inner, into, node, first + 1);
    return;
  }
  if (collect_at_once(&inner, into, node, first, value.value)) return;
  for (int i = 0, count = count_turns(value); i < count; i++) {
    inner.scope = scope_of_turn(e, clause.label, item_of(value.value, i));
    run_clauses(&inner, into, node, first + 1);
  }
}

object evaluate_list(evaluator *e, const expression *node) {
  collection items = {0};
  if (node->kind == EXPRESSION_COMPREHENSION)
    run_clauses(e, &items, node, 0);
  else
    EACH (item, node->list) collect_item(e, &items, *item);
  if (items.others.count) return (object){OBJECT_LIST, .list = items.others};
  return tensor_object(stack_rows(work_at(e, node->at), items.rows));
}
