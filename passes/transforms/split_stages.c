// --dg-split on a CPU. Cuts the body of a large map in two stages, of which the first runs a point ahead.
//
// A division or square root takes long, and a processor overlaps iterations only as far as it can look ahead. In a long
// body it waits instead. So the slow operations that come first, with all that they need, are done while the point
// before is being finished. What the second stage needs of the first is marked dg.staged.
#include "analysis/cost.h"
#include "target.h"
#include "transforms/editing.h"
#include "transforms/split.h"

// In flops. A shorter body overlaps with its next iteration by itself.
enum { SHORTEST_WORTH_CUTTING = 60 };

static bool is_slow(const term *t) { return t->kind == TERM_DIV || t->kind == TERM_SQRT; }

static bool is_gathered(const term *t) { return t->kind == TERM_INPUT && kind_of(ir_definer(t->field)) == OP_ROWS; }

// Slow terms that wait for no other. More stages, for those that do, gain nothing.
static term_list first_slow_terms(term_list order) {
  term_list first = {0};
  table follows_slow = {0};
  EACH (each, order) {
    bool waits = false;
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++)
      waits |= TABLE_FIND(&follows_slow, (*each)->operands[i]) != NULL;
    if (is_slow(*each) && !waits) PUSH(first, *each);
    if (is_slow(*each) || waits) *TABLE_SLOT(&follows_slow, *each) = &follows_slow;
  }
  return first;
}

typedef struct {
  formula *terms;
  table is_early, is_read_late;
} cutter;

static bool is_at_hand(const term *t) {
  return t->kind == TERM_CONSTANT || t->kind == TERM_STAGED || (t->kind == TERM_INPUT && !is_gathered(t));
}

// One operation on values that are in memory anyway costs less to repeat than to store.
static bool is_cheap_to_repeat(const term *t) {
  for (int i = 0; i < term_infos[t->kind].arity; i++)
    if (!is_at_hand(t->operands[i])) return false;
  return t->kind <= TERM_MUL && !is_gathered(t);
}

static const term *stage_if_carried(void *context, const term *old, const term *rebuilt) {
  cutter *self = context;
  const bool is_carried = TABLE_FIND(&self->is_early, old) && TABLE_FIND(&self->is_read_late, old);
  return is_carried && !rebuilt->is_truth && !is_cheap_to_repeat(rebuilt) ? term_staged(self->terms, rebuilt) : rebuilt;
}

static output_list cut(formula *terms, output_list outputs) {
  const term_list roots = all_terms(outputs), order = terms_in_order(roots);
  EACH (each, order)
    if ((*each)->kind == TERM_STAGED) return outputs;
  if (cost_of_terms(roots).flops < SHORTEST_WORTH_CUTTING) return outputs;
  cutter self = {terms};
  const term_list early = terms_in_order(first_slow_terms(order));
  EACH (each, early) *TABLE_SLOT(&self.is_early, *each) = &self;
  EACH (root, roots) *TABLE_SLOT(&self.is_read_late, *root) = &self;
  EACH (each, order)
    for (int i = 0; !TABLE_FIND(&self.is_early, *each) && i < term_infos[(*each)->kind].arity; i++)
      *TABLE_SLOT(&self.is_read_late, (*each)->operands[i]) = &self;
  return regroup_terms(rewrite_terms(terms, roots, stage_if_carried, &self), outputs);
}

// With few points there is nothing to overlap. With 32 registers a body has no spills to fill the processor's window,
// and runs faster whole.
void split_into_stages(MlirOperation map) {
  if (target_of(map).registers <= 16 && most_points(map, site_of(ir_result(map, 0))) >= 8) transform_bodies(map, cut);
}
