// --dg-split on a CPU. Cuts the body of a large map into loops that run one after another over a face or plane.
//
// A division or square root takes long, and a processor overlaps iterations only as far as it can look ahead. In a long
// body it waits instead. So each slow operation that others depend on, with all that it needs, moves to an earlier and
// shorter loop, in which nothing waits for it. What later loops need of the earlier ones is marked dg.staged.
#include "analysis/cost.h"
#include "target.h"
#include "transforms/editing.h"
#include "transforms/split.h"

// In flops. A shorter body overlaps with its next iteration by itself.
enum { SHORTEST_WORTH_CUTTING = 60, MOST_LOOPS = 4 };

static bool is_slow(const term *t) { return t->kind == TERM_DIV || t->kind == TERM_SQRT; }

static bool is_gathered(const term *t) { return t->kind == TERM_INPUT && kind_of(ir_definer(t->field)) == OP_ROWS; }

typedef struct {
  formula *terms;
  table loop_of, last_reader_of;
} cutter;

static int number_for(const table *numbers, const term *t) { return (int)unboxed(TABLE_FIND(numbers, t)); }

// A slow term goes in the loop after the latest slow term that it needs, and any other in the first loop that needs it.
static void assign_loops(cutter *self, term_list order, term_list roots) {
  table waits = {0};
  int last = 0;
  EACH (each, order) {
    int own = 0;
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++)
      own = DG_MAX(own, number_for(&waits, (*each)->operands[i]));
    if (is_slow(*each) && own < MOST_LOOPS - 1) *TABLE_SLOT(&self->loop_of, *each) = boxed(own++);
    *TABLE_SLOT(&waits, *each) = boxed(own);
    last = DG_MAX(last, own);
  }
  EACH (root, roots) *TABLE_SLOT(&self->last_reader_of, *root) = boxed(last);
  for (int64_t k = order.count - 1; k >= 0; k--) {
    const term *t = order.items[k];
    if (number_for(&self->loop_of, t) < 0) *TABLE_SLOT(&self->loop_of, t) = boxed(last);
    const int loop = number_for(&self->loop_of, t);
    for (int i = 0; i < term_infos[t->kind].arity; i++) {
      void **first = TABLE_SLOT(&self->loop_of, t->operands[i]),
           **latest = TABLE_SLOT(&self->last_reader_of, t->operands[i]);
      *first = boxed(*first ? DG_MIN(unboxed(*first), loop) : loop);
      *latest = boxed(DG_MAX(unboxed(*latest), loop));
    }
  }
}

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
  const bool is_carried = number_for(&self->last_reader_of, old) > number_for(&self->loop_of, old);
  return is_carried && !rebuilt->is_truth && !is_cheap_to_repeat(rebuilt)
             ? term_staged(self->terms, rebuilt, number_for(&self->loop_of, old))
             : rebuilt;
}

static output_list cut(formula *terms, output_list outputs) {
  const term_list roots = all_terms(outputs), order = terms_in_order(roots);
  EACH (each, order)
    if ((*each)->kind == TERM_STAGED) return outputs;
  if (cost_of_terms(roots).flops < SHORTEST_WORTH_CUTTING) return outputs;
  cutter self = {terms};
  assign_loops(&self, order, roots);
  return regroup_terms(rewrite_terms(terms, roots, stage_if_carried, &self), outputs);
}

// With few points there is nothing to overlap. With 32 registers a body has no spills to fill the processor's window,
// and runs faster whole.
void split_into_loops(MlirOperation map) {
  if (target_of(map).registers <= 16 && most_points(map, site_of(ir_result(map, 0))) >= 8) transform_bodies(map, cut);
}
