// A loop that each lane leaves when it is done.
//
// The lanes of a vector cannot stop apart, and one that went on from where it should have stopped could raise an
// exception, or never end. So a lane that is done repeats its last turn, and one that does not enter the loop does just
// what another does. Then nothing is computed that some point did not ask for, and no mask is carried.
#include "analysis/arms.h"
#include "iteration.h"
#include "loops.h"
#include "lowering/emit.h"

static MlirValue load_argument(term_emitter *terms, const term *variable) {
  return ((const value_list *)terms->context)->items[variable->component];
}

static MlirValue emit_any(emitter *e, MlirValue condition) {
  return is_in_loops(e) ? build_any(&e->at, condition) : emit_any_lane(e, condition);
}

static bool lanes_may_differ(const emitter *e) { return is_in_loops(e) && !is_on_device(e); }

static void emit_invariants(term_emitter *terms, const iteration *loop) {
  table varies = {0};
  EACH (each, terms_in_order(loop->roots)) {
    const term *t = *each;
    bool stays_inside = is_leaf(t) ? t->kind == TERM_INPUT && t->component < carried_by(loop)
                                   : skipped_arm_of(TABLE_FIND(&terms->arms, t)) != NULL;
    for (int i = 0; i < term_infos[t->kind].arity; i++) stays_inside |= TABLE_FIND(&varies, t->operands[i]) != NULL;
    if (stays_inside)
      *TABLE_SLOT(&varies, t) = &varies;
    else if (!is_leaf(t))
      emit_terms_of(terms, t);
  }
}

static value_list emit_turns(emitter *e, const iteration *loop, value_list arguments) {
  const int carried = carried_by(loop);
  term_emitter terms = {e, load_argument, &arguments, .arms = is_in_loops(e) ? find_arms(loop->roots) : (table){0}};
  emit_invariants(&terms, loop);
  value_list first = {0}, later = {0}, results = {0};
  for (int i = 0; i < carried; i++) PUSH(first, arguments.items[i]);
  PUSH(first, emit_integer(e, 0));

  const value_list now = begin_repeat(e, first);
  for (int i = 0; i < carried; i++) arguments.items[i] = now.items[i];
  const MlirValue is_last = emit_terms_of(&terms, loop->roots.items[0]);
  for (int i = 0; i < carried; i++) {
    PUSH(results, emit_terms_of(&terms, loop->roots.items[1 + i]));
    PUSH(later, lanes_may_differ(e) ? emit_choice(e, is_last, now.items[i], results.items[i]) : results.items[i]);
  }
  PUSH(later, emit_add(e, now.items[carried], emit_integer(e, 1)));
  const MlirValue is_wanted = emit_any(e, emit_term(e, &(term){TERM_NOT, .is_truth = true}, &is_last)),
                  has_turns = emit_compare(e, IS_LESS, later.items[carried], emit_integer(e, loop->turns));
  return end_repeat(e, emit_on_integers(e, "arith.andi", is_wanted, has_turns), later, results);
}

value_list emit_iteration(emitter *e, const iteration *loop, MlirValue entered, value_list arguments) {
  if (!entered.ptr) return emit_turns(e, loop, arguments);
  const value_list first = {arguments.items, carried_by(loop)};
  begin_if(e, emit_any(e, entered), ir_types_of(first));
  value_list given = {0};
  EACH (each, arguments)
    PUSH(given, lanes_may_differ(e) ? emit(e, op_name(OP_BORROW), VALUES(*each, entered), e->real) : *each);
  const value_list results = emit_turns(e, loop, given);
  for (int i = 0; lanes_may_differ(e) && i < results.count; i++)
    results.items[i] = emit_choice(e, entered, results.items[i], first.items[i]);
  begin_else(e, results);
  return end_region(e, first);
}
