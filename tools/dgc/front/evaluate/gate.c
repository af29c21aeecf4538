#include "evaluate/gate.h"

#include "emit/fields.h"
#include "recurrence.h"

static void open_gate(gate *self, evaluator *e) {
  self->outer = e->gate;
  self->out = kernel_of(e) ? &kernel_of(e)->out : NULL;
  self->trial = e->trial, self->rehearsal = e->rehearsal;
  e->gate = self;
}

void open_arm_gate(gate *self, evaluator *e, tensor condition, bool side) {
  *self = (gate){.condition = condition, .side = side};
  open_gate(self, e);
}

void open_call_gate(gate *self, evaluator *e) {
  *self = (gate){.call = e->frame};
  open_gate(self, e);
}

// Entering ------------------------------------------------------------------------------------------------------------

// No other value may come to share this field, so the emitter is not told of it.
static const term *through_flag(gate *self, const term *holds, place varies, place at) {
  formula *in = &self->out->work->formula;
  const term *zero = term_constant(in, 0);
  const tensor number = scalar_tensor(self->out->work, term_select(in, holds, term_constant(in, 1), zero), at);
  const term_list resolved = batch_of(self->out, number).resolved;
  const builder next = next_op(self->out);
  const MlirValue field = build_single_map(&next, site_at(at), resolved);
  set_name(field, "whether a loop is entered");
  PUSH(self->flags, (flag){field, has_points(varies) || varies.faces ? READS_POINT : READS_ITEM});
  return term_binary(in, TERM_NOT_EQUAL, term_input(in, field, 0), zero);
}

// A condition that the loop cannot read lets every point in.
static const term *passes(const evaluator *e, gate *self, tensor condition, bool side, place at) {
  formula *in = &e->work->formula;
  const term *holds = side ? condition.terms[0] : term_unary(in, TERM_NOT, condition.terms[0]),
             *always = term_truth(in, true);
  const bool is_sliced = e->trial && has_levels(condition.place);
  if (!broadcasts(condition.place, at) || (is_sliced && self->trial != e->trial)) return always;
  self->holds_loop_on_levels |= is_sliced;
  if (!self->out || holds->kind == TERM_CONSTANT || has_unknowns(e->work, condition)) return holds;
  if (e->pointwise_for && has_points(condition.place)) return always;
  const place home = e->pointwise_for ? condition.place : at;
  return is_uniform(home) || can_hold_field(home) ? through_flag(self, holds, condition.place, home) : always;
}

const term *entry_condition(const evaluator *e, place at) {
  formula *in = &e->work->formula;
  const term *all = term_truth(in, true);
  for (gate *each = e->gate; each && each->rehearsal == e->rehearsal; each = each->outer) {
    if (!each->call) all = term_binary(in, TERM_AND, all, passes(e, each, each->condition, each->side, at));
    for (int r = 0; each->call && r < each->call->returns.count; r++)
      all = term_binary(in, TERM_AND, all, passes(e, each, each->call->returns.items[r].guard, false, at));
  }
  return all;
}

void refuse_level_behind_gate(const evaluator *e, MlirLocation at) {
  for (const gate *each = e->gate; each; each = each->outer)
    if (each->holds_loop_on_levels)
      fail(at, "a recurrence cannot read a level here, where only some have entered a loop");
}

// Closing -------------------------------------------------------------------------------------------------------------

static bool stays_at_its_points(MlirOperation user, flag own) {
  if (kind_of(user) == OP_RECURRENCE) return own.harmless == READS_ITEM || !level_count(user, site_of(own.field));
  return reach_of_op(kind_of(user)) <= own.harmless;
}

static bool is_read_from_afar(flag own) {
  value_list reached = {0};
  table is_seen = {0};
  PUSH(reached, own.field);
  for (int64_t k = 0; k < reached.count; k++)
    EACH (user, ir_users(reached.items[k])) {
      if (TABLE_FIND(&is_seen, *user)) continue;
      if (!stays_at_its_points(*user, own)) return true;
      *TABLE_SLOT(&is_seen, *user) = &is_seen;
      EACH (result, ir_results(*user)) PUSH(reached, *result);
    }
  return false;
}

static void set_everywhere(MlirValue field) {
  const MlirOperation yield = mlirBlockGetTerminator(ir_body(ir_definer(field)));
  const builder at = ir_before(yield);
  mlirOperationSetOperand(yield, 0,
                          build_term(&at, &(term){TERM_CONSTANT, .constant = 1}, NULL, ir_type("f64"), ir_type("i1")));
}

void close_gate(const gate *self) {
  EACH (each, self->flags)
    if (is_read_from_afar(*each)) set_everywhere(each->field);
}
