#include "emit/closing.h"

#include <stdlib.h>

#include "emit/fields.h"
#include "iteration.h"

void add_state(open_loop *loop, loop_state added) { *TABLE_SLOT(&loop->state_of, added.stand_in) = COPY(added); }

static const loop_state *state_of(const open_loop *loop, const term *t) { return TABLE_FIND(&loop->state_of, t); }

typedef struct {
  term_list carried, given, inside; // the first are stand-ins, and start with the wanted ones
} parts;

static parts find_parts(const open_loop *loop, term_list wanted) {
  parts found = {0};
  term_list reached = {0};
  table is_seen = {0};
  EACH (each, wanted) PUSH(reached, *each);
  PUSH(reached, loop->is_last);
  for (int64_t k = 0; k < reached.count; k++) {
    const term *t = reached.items[k];
    if (TABLE_FIND(&is_seen, t)) continue;
    *TABLE_SLOT(&is_seen, t) = &is_seen;
    spend(loop->work, TERM_STEPS / 4);
    if (state_of(loop, t)) {
      PUSH(found.carried, t);
      PUSH(reached, state_of(loop, t)->next);
    } else if (t->kind == TERM_CONSTANT || (t->kind != TERM_INPUT && t->last_made >= loop->clock)) {
      PUSH(found.inside, t);
      for (int i = 0; i < term_infos[t->kind].arity; i++) PUSH(reached, t->operands[i]);
    } else {
      PUSH(found.given, t);
    }
  }
  return found;
}

term_list needs_of_loop(const open_loop *loop, term_list wanted) {
  parts found = find_parts(loop, wanted);
  EACH (each, found.carried) {
    PUSH(found.given, *each);
    PUSH(found.given, state_of(loop, *each)->first);
  }
  return found.given;
}

static int by_id(const void *a, const void *b) {
  return DG_COMPARE((*(const term *const *)a)->id, (*(const term *const *)b)->id);
}

// An argument is a real, so a condition goes in as 1 or 0.
static void add_argument(formula *in, term_list *arguments, table *image, const term *read, const term *value) {
  formula *body = formula_of_bodies();
  const term *variable = term_variable(body, (int)arguments->count);
  if (value->is_truth) {
    variable = term_binary(body, TERM_NOT_EQUAL, variable, term_constant(body, 0));
    value = term_select(in, value, term_constant(in, 1), term_constant(in, 0));
  }
  *TABLE_SLOT(image, read) = (void *)variable;
  PUSH(*arguments, value);
}

static void copy_into_body(term_list inside, table *image) {
  formula *body = formula_of_bodies();
  if (inside.count) qsort(inside.items, inside.count, sizeof *inside.items, by_id);
  EACH (each, inside) {
    const term *t = *each, *operands[3] = {0};
    for (int i = 0; i < term_infos[t->kind].arity; i++) operands[i] = TABLE_FIND(image, t->operands[i]);
    body->location = t->location;
    const term *copy = t->kind == TERM_CONSTANT ? intern_term(body, *t) : term_remake(body, t, operands);
    *TABLE_SLOT(image, t) = (void *)copy;
  }
}

term_list close_loop(const open_loop *loop, const term *entered, term_list wanted) {
  formula *in = &loop->work->formula;
  const parts found = find_parts(loop, wanted);
  term_list arguments = {0}, roots = {0}, results = {0};
  table image = {0};
  formula_of_bodies()->location = in->location;
  EACH (each, found.carried) add_argument(in, &arguments, &image, *each, state_of(loop, *each)->first);
  EACH (each, found.given) add_argument(in, &arguments, &image, *each, *each);
  copy_into_body(found.inside, &image);
  PUSH(roots, TABLE_FIND(&image, loop->is_last));
  EACH (each, found.carried) PUSH(roots, TABLE_FIND(&image, state_of(loop, *each)->next));
  const term *whole =
      term_loop(in, intern_iteration((iteration){loop->turns, (int)arguments.count, roots}), entered, arguments);
  for (int i = 0; i < wanted.count; i++) PUSH(results, term_result(in, whole, i));
  return results;
}
