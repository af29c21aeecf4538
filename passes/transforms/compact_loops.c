// A costly loop that only some points enter gets a map of its own, which is `compacted`: a CPU then fills its vectors
// with those points alone. Otherwise one point in ten would keep a third of all vectors of four in the loop. A map
// before it stores the flags and the arguments, and the old map reads the results.
//
// It leaves alone work on faces, and a loop whose arguments come from an arm that is worth skipping.
#include "analysis/arms.h"
#include "editing.h"
#include "iteration.h"
#include "passes.h"
#include "term_cost.h"

// As term_cost counts `issue`: a call to the math library. A shorter turn would not repay the moving of values.
enum { LEAST_COST_OF_TURN = 40 };

typedef struct {
  formula terms;
  const term *loop;
  table is_early;   // the terms that the loop needs
  term_list stored; // the first is the condition on which it is entered
  table slot_of;
  MlirValue early, results;
} compactor;

static bool is_same_everywhere(const term *t) {
  return t->kind == TERM_CONSTANT || (t->kind == TERM_INPUT && !site_of(t->field).space);
}

static bool varies(const term *root) {
  EACH (each, terms_in_order((term_list){&root, 1}))
    if (is_leaf(*each) && !is_same_everywhere(*each)) return true;
  return false;
}

static bool is_worth_compacting(const term *t, const table *arms) {
  if (t->kind != TERM_LOOP || !varies(t->operands[0]) || !varies(t->operands[1]) ||
      cost_of_terms(t->loop->roots).issue < LEAST_COST_OF_TURN)
    return false;
  double skippable = 0;
  EACH (each, terms_in_order((term_list){(const term **)t->operands, 2}))
    if (!is_leaf(*each) && skipped_arm_of(TABLE_FIND(arms, *each))) skippable += issue_of((*each)->kind);
  return skippable < LEAST_COST_OF_TURN;
}

// What is stored ------------------------------------------------------------------------------------------------------

static void store(compactor *self, const term *t) {
  if (TABLE_FIND(&self->slot_of, t)) return;
  *TABLE_SLOT(&self->slot_of, t) = boxed(self->stored.count);
  PUSH(self->stored, t);
}

// Beside the arguments, whatever the rest of the map would otherwise compute again.
static void find_stored(compactor *self, term_list roots) {
  store(self, self->loop->operands[0]);
  EACH (each, arguments_of_loop(self->loop))
    if (!is_same_everywhere(*each)) store(self, *each);
  term_list read = {0};
  table is_done = {0};
  EACH (each, terms_in_order((term_list){&self->loop, 1})) {
    if (is_tuple(*each)) continue;
    *TABLE_SLOT(&is_done, *each) = self;
    if (!is_leaf(*each)) *TABLE_SLOT(&self->is_early, *each) = self;
  }
  EACH (root, roots) PUSH(read, *root);
  EACH (each, further_terms(roots, &is_done))
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++) PUSH(read, (*each)->operands[i]);
  EACH (each, read)
    if (TABLE_FIND(&self->is_early, *each)) store(self, *each);
}

static const term *as_stored(compactor *self, const term *t) {
  const int slot = (int)unboxed(TABLE_FIND(&self->slot_of, t));
  if (slot < 0) return t;
  const term *value = term_input(&self->terms, self->early, slot);
  return t->is_truth ? term_binary(&self->terms, TERM_NOT_EQUAL, value, term_constant(&self->terms, 0)) : value;
}

// The three maps ------------------------------------------------------------------------------------------------------

static MlirValue build_early(compactor *self, const builder *at, site where) {
  formula *in = &self->terms;
  term_list reals = {0};
  EACH (each, self->stored)
    PUSH(reals, (*each)->is_truth ? term_select(in, *each, term_constant(in, 1), term_constant(in, 0)) : *each);
  const MlirValue early = build_single_map(at, where, reals);
  set_name(early, "what a loop starts from");
  return early;
}

static MlirValue build_compacted(compactor *self, const builder *at, site where) {
  formula *in = &self->terms;
  term_list arguments = {0}, results = {0};
  EACH (each, arguments_of_loop(self->loop)) PUSH(arguments, as_stored(self, *each));
  const term *loop = term_loop(in, self->loop->loop, term_truth(in, true), arguments);
  for (int k = 0; k < carried_by(loop->loop); k++) PUSH(results, term_result(in, loop, k));
  const MlirValue field = build_single_map(at, where, results);
  map_set_compacted(ir_definer(field));
  set_name(field, "what a loop leaves");
  return field;
}

static const term *read_stored(void *context, const term *old, const term *rebuilt) {
  compactor *self = context;
  if (old->kind != TERM_RESULT || old->operands[0] != self->loop)
    return TABLE_FIND(&self->is_early, old) ? as_stored(self, old) : rebuilt;
  return term_select(&self->terms, as_stored(self, self->loop->operands[0]),
                     term_input(&self->terms, self->results, old->component),
                     as_stored(self, arguments_of_loop(self->loop).items[old->component]));
}

// Gives what is left of the map; or null if it has no such loop.
static MlirOperation compact_one(MlirOperation map) {
  compactor self = {0};
  const site where = site_of(ir_result(map, 0));
  const output_list outputs = read_map(&self.terms, map, NULL);
  const term_list roots = all_terms(outputs), order = terms_in_order(roots);
  const table arms = find_arms(roots);
  EACH (each, order)
    if (!self.loop && is_worth_compacting(*each, &arms)) self.loop = *each;
  if (!self.loop) return (MlirOperation){0};
  self.terms.location = self.loop->location;
  find_stored(&self, roots);
  const builder at = ir_before(map);
  self.early = build_early(&self, &at, where);
  self.results = build_compacted(&self, &at, where);
  return rebuild_map(map, regroup_terms(rewrite_terms(&self.terms, roots, read_stored, &self), outputs));
}

static MlirWalkResult note_loop(MlirOperation op, void *found) {
  *(bool *)found |= ir_is_a(op, term_infos[TERM_LOOP].op);
  return MlirWalkResultAdvance;
}

static void compact(MlirOperation map) {
  bool has_loop = false;
  mlirOperationWalk(map, note_loop, &has_loop, MlirWalkPreOrder);
  if (!has_loop || !domain_of(map) || site_of(ir_result(map, 0)).faces) return;
  while (map.ptr) map = compact_one(map);
}

const pass compact_loops_pass = {"dg-compact-loops", "Fill vectors with the points that enter a costly loop",
                                 .needs = EXPANDED, .on = OP_MAP, .rewrite = compact};
