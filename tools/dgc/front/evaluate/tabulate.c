// A long comprehension of constants. Running its item for each number would cost thousands of bytes each time. So it is
// rehearsed once, and the formula that this gives is evaluated in plain doubles.
#include <math.h>

#include "evaluate/rehearsal.h"
#include "iteration.h"
#include "picks.h"

// Evaluating a formula ------------------------------------------------------------------------------------------------

typedef struct instruction {
  const term *t;
  const struct instruction *operands[3];
  double value;
  struct routine *body; // of a loop
} instruction;

typedef struct routine {
  instruction *code;
  int64_t length;
  LIST(const instruction *) roots, given; // the second are a loop's arguments, in the routine round it
  double *arguments;
} routine;

static routine *compile(term_list roots, int arguments) {
  const term_list order = terms_in_order(roots);
  routine *made = COPY((routine){NEW(instruction, order.count), order.count, .arguments = NEW(double, arguments)});
  table instruction_of = {0};
  for (int64_t k = 0; k < order.count; k++) {
    const term *t = order.items[k];
    instruction *own = *TABLE_SLOT(&instruction_of, t) = &made->code[k];
    *own = (instruction){t, .value = t->constant};
    for (int i = 0; i < term_infos[t->kind].arity; i++) own->operands[i] = TABLE_FIND(&instruction_of, t->operands[i]);
    if (t->kind != TERM_LOOP) continue;
    own->body = compile(t->loop->roots, t->loop->arguments);
    EACH (each, arguments_of_loop(t)) PUSH(own->body->given, TABLE_FIND(&instruction_of, *each));
  }
  EACH (root, roots) PUSH(made->roots, TABLE_FIND(&instruction_of, *root));
  return made;
}

static void run(workspace *work, const routine *self);

static void run_loop(workspace *work, const instruction *loop) {
  const routine *body = loop->body;
  for (int i = 0; i < body->given.count; i++) body->arguments[i] = body->given.items[i]->value;
  bool goes_on = loop->operands[0]->value != 0;
  for (int turn = 0; goes_on && turn < loop->t->loop->turns; turn++) {
    run(work, body);
    goes_on = body->roots.items[0]->value == 0;
    for (int i = 1; i < body->roots.count; i++) body->arguments[i - 1] = body->roots.items[i]->value;
  }
}

static void run(workspace *work, const routine *self) {
  spend(work, 1 + self->length / 8);
  for (instruction *each = self->code; each < self->code + self->length; each++) {
    const term *t = each->t;
    double operands[3] = {0};
    for (int i = 0; i < term_infos[t->kind].arity; i++) operands[i] = each->operands[i]->value;
    switch (t->kind) {
    case TERM_CONSTANT:
    case TERM_ARGUMENTS: break;
    case TERM_INPUT: each->value = self->arguments[t->field.ptr ? 0 : t->component]; break;
    case TERM_PICK: each->value = picked_value(t, operands[0]); break;
    case TERM_LOOP: run_loop(work, each); break;
    case TERM_RESULT: each->value = each->operands[0]->body->arguments[t->component]; break;
    default: each->value = value_of_operation(t->kind, operands);
    }
  }
}

// The comprehension ---------------------------------------------------------------------------------------------------

typedef struct {
  const evaluator *outside;
  const expression *item;
  identifier name;
  const term *number;
  tensor row;
} request;

static void rehearse_item(void *context) {
  request *self = context;
  rehearsal run;
  evaluator inside = begin_rehearsal(&run, self->outside);
  inside.scope = scope_of_turn(&inside, self->name, tensor_object(scalar_tensor(inside.work, self->number, UNIFORM)));
  self->row = as_reals(evaluate(&inside, self->item), "for");
}

static bool is_of_number_alone(const request *self) {
  EACH (each, terms_in_order(terms_of(self->row)))
    if ((*each)->kind == TERM_INPUT && *each != self->number) return false;
  EACH (each, terms_and_bodies(terms_of(self->row)))
    if ((*each)->kind == TERM_PICK && !(*each)->rows->values.ptr) return false;
  return is_uniform(self->row.place);
}

static bool is_long(const workspace *work, tensor numbers) {
  enum { LONG = 4096, LONG_IF_STEPS_RUN_SHORT = 64 }; // the second is for the inner one of a nest
  return numbers.shape.rank == 1 && !numbers.is_truth &&
         numbers.shape.extents[0] >= (work->steps > MAX_STEPS / 4 ? LONG_IF_STEPS_RUN_SHORT : LONG) &&
         is_known(numbers);
}

// NaN may stand where running the item would give an error, or count an index from the end. So it is not trusted.
tensor_list tabulate(const evaluator *e, const expression *item, identifier name, tensor numbers) {
  if (!is_long(e->work, numbers)) return (tensor_list){0};
  request self = {e, item, name, new_stand_in(e->work)};
  if (!attempt_quietly(rehearse_item, &self, &(MlirLocation){0}) || !is_of_number_alone(&self)) return (tensor_list){0};
  workspace *work = work_at(e, item->at);
  const routine *formula = compile(terms_of(self.row), 1);
  tensor_list rows = {0};
  EACH (number, terms_of(numbers)) {
    formula->arguments[0] = (*number)->constant;
    run(work, formula);
    const tensor row = new_tensor(work, self.row.shape, UNIFORM);
    for (int i = 0; i < formula->roots.count; i++) {
      if (isnan(formula->roots.items[i]->value)) return (tensor_list){0};
      row.terms[i] = term_constant(&work->formula, formula->roots.items[i]->value);
    }
    PUSH(rows, row);
  }
  return rows;
}
