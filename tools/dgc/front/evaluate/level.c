// level(x, k) is no ordinary call: it may be assigned to, and the other levels of x may be unwritten.
#include <string.h>

#include "builtins/builtins.h"
#include "evaluate/evaluator.h"
#include "levels/trial.h"

bool is_level_call(const evaluator *e, const expression *node) {
  if (node->kind != EXPRESSION_CALL || node->call.callee->kind != EXPRESSION_NAME) return false;
  const binding *callee = find_binding(e->scope, node->call.callee->name);
  return callee && callee->value.kind == OBJECT_BUILTIN && callee->value.builtin == &level_builtin;
}

const expression *level_argument(const expression *node, int parameter) {
  const labelled_list given = node->call.arguments;
  for (int i = 0; given.count == 2 && i < given.count; i++) {
    const char *label = given.items[i].label.name;
    if (label ? strcmp(label, level_builtin.parameters[parameter]) == 0 : i == parameter) return given.items[i].value;
  }
  return NULL;
}

variable_part find_level_part(evaluator *e, const expression *node) {
  const expression *field = level_argument(node, 0), *index = level_argument(node, 1);
  variable_part part = field && index ? find_variable_part(e, field) : (variable_part){0};
  if (!part.of || !is_outer_column(e, part.of)) return (variable_part){0};
  const operand level = evaluate(e, index);
  const level_path at = path_of(e->trial, part.of->value.place, level);
  kernel_of(e)->unrolled_levels += level.follows_loop && !e->trial->follows_turn;
  part.of = variable_at_level(e->trial, part.of, at, node->at);
  part.at = node->at;
  return part;
}
