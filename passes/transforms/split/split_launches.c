// --dg-split on a GPU. A map that needs more registers than its kernel may spend is cut into maps that each fit. What
// one leaves for the next goes through global memory, in coalesced accesses, and so the chain is cut there too.
//
// So is a very long map, since LLVM and ptxas take time that grows faster than a launch's length.
#include "analysis/cost.h"
#include "analysis/naming.h"
#include "analysis/pressure.h"
#include "analysis/term_order.h"
#include "editing.h"
#include "support/text.h"
#include "target.h"
#include "transforms/split/split.h"

enum { DEEPEST_RECOMPUTED = 8 };
enum { CODE_OF_A_COPY = 8 }; // the last part stores every output, however it is cut

typedef struct {
  const target *machine;
  formula terms;
  term_list order;
  int64_t *code_before; // [place in the order]
  int *carried;         // [place]: how many computed reals a cut there would have to store
  table last_use;       // of a term, or of a condition that is worked out again from it
  table is_recomputed;
  table image, is_walked; // of each term, in the part in hand
} cutter;

// Where to cut --------------------------------------------------------------------------------------------------------

static void note_use(table *last_use, const term *t, int64_t place) {
  void **known = TABLE_SLOT(last_use, t);
  *known = boxed(DG_MAX(unboxed(*known), place));
}

static int *carried_counts(term_list order, term_list roots) {
  table last_use = {0};
  for (int64_t k = 0; k < order.count; k++)
    for (int i = 0; i < term_infos[order.items[k]->kind].arity; i++)
      note_use(&last_use, order.items[k]->operands[i], k);
  EACH (root, roots) note_use(&last_use, *root, order.count);
  int *counts = NEW(int, order.count + 2);
  for (int64_t k = 0; k < order.count; k++)
    if (term_infos[order.items[k]->kind].arity)
      counts[k + 1]++, counts[unboxed(TABLE_FIND(&last_use, order.items[k])) + 1]--;
  for (int64_t k = 1; k <= order.count; k++) counts[k] += counts[k - 1];
  return counts;
}

static bool fits(const cutter *self, int64_t first, int64_t end) {
  return self->code_before[end] - self->code_before[first] <= LONGEST_LAUNCH &&
         registers_for_terms(self->order, first, end, self->machine->real_bytes) <= self->machine->registers;
}

// The longest run from `first` that fits, found by doubling and halving. It holds at least one operation.
static int64_t longest_fitting_run(const cutter *self, int64_t first) {
  int64_t longest = DG_MIN(first + 8, self->order.count), stride = 8;
  for (bool is_growing = true; stride > 0; stride = is_growing ? 2 * stride : stride / 2) {
    const int64_t end = DG_MIN(longest + stride, self->order.count);
    if (end > longest && fits(self, first, end))
      longest = end;
    else
      is_growing = false;
  }
  return longest;
}

// A part may be as little as half of what fits, if it then leaves less behind.
static int64_t end_of_part(const cutter *self, int64_t first) {
  const int64_t longest = longest_fitting_run(self, first);
  int64_t best = longest;
  for (int64_t end = longest; longest < self->order.count && 2 * end > first + longest; end--)
    if (self->carried[end] < self->carried[best]) best = end;
  return best;
}

// What crosses a cut --------------------------------------------------------------------------------------------------

// A condition is cheap, and is worked out again where it is needed, unless it ends a long chain of others.
// So is a loop whose results fall in several parts.
static void find_recomputed(cutter *self) {
  EACH (each, self->order) {
    int64_t depth = 0;
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++)
      depth = DG_MAX(depth, unboxed(TABLE_FIND(&self->is_recomputed, (*each)->operands[i])) + 1);
    if (is_tuple(*each) || ((*each)->is_truth && depth < DEEPEST_RECOMPUTED))
      *TABLE_SLOT(&self->is_recomputed, *each) = boxed(depth);
  }
}

static void find_last_uses(cutter *self, term_list roots) {
  EACH (root, roots) note_use(&self->last_use, *root, self->order.count);
  for (int64_t k = self->order.count - 1; k >= 0; k--) {
    const term *t = self->order.items[k];
    const int64_t place = TABLE_FIND(&self->is_recomputed, t) ? unboxed(TABLE_FIND(&self->last_use, t)) : k;
    for (int i = 0; i < term_infos[t->kind].arity; i++) note_use(&self->last_use, t->operands[i], place);
  }
}

static term_list carried_past(const cutter *self, int64_t first, int64_t end) {
  term_list carried = {0};
  for (int64_t k = first; k < end; k++) {
    const term *t = self->order.items[k];
    if (!is_leaf(t) && !TABLE_FIND(&self->is_recomputed, t) && unboxed(TABLE_FIND(&self->last_use, t)) >= end)
      PUSH(carried, t);
  }
  return carried;
}

// The parts -----------------------------------------------------------------------------------------------------------

// The same values, from what earlier parts have stored.
static term_list over_stored(cutter *self, term_list roots) {
  EACH (each, further_terms(roots, &self->is_walked)) {
    const term *old = *each, *operands[3] = {old, old, old};
    for (int i = 0; i < term_infos[old->kind].arity; i++) operands[i] = TABLE_FIND(&self->image, old->operands[i]);
    self->terms.location = old->location;
    *TABLE_SLOT(&self->image, old) = (void *)(is_leaf(old) ? old : term_remake(&self->terms, old, operands));
    if (TABLE_FIND(&self->is_recomputed, old)) *TABLE_SLOT(&self->is_walked, old) = NULL;
  }
  term_list images = {0};
  EACH (root, roots) PUSH(images, TABLE_FIND(&self->image, *root));
  return images;
}

static void store_part(cutter *self, MlirOperation map, term_list carried) {
  formula *in = &self->terms;
  const term_list values = over_stored(self, carried);
  const term *zero = term_constant(in, 0);
  EACH (value, values)
    if ((*value)->is_truth) *value = term_select(in, *value, term_constant(in, 1), zero);
  const builder at = ir_before(map);
  const MlirValue part = build_single_map(&at, site_of(ir_result(map, 0)), values);
  set_placement(ir_definer(part), PLACE_IN_MEMORY);
  for (int c = 0; c < carried.count; c++) {
    const term *stored = term_input(in, part, c);
    if (carried.items[c]->is_truth) stored = term_binary(in, TERM_NOT_EQUAL, stored, zero);
    *TABLE_SLOT(&self->image, carried.items[c]) = (void *)stored;
  }
}

void split_into_launches(MlirOperation kernel, MlirOperation map, const target *machine) {
  cutter self = {machine};
  const output_list outputs = read_map(&self.terms, map, NULL);
  const term_list roots = all_terms(outputs), order = self.order = terms_in_emission_order(outputs);
  self.code_before = NEW(int64_t, order.count + 1);
  for (int64_t k = 0; k < order.count; k++)
    self.code_before[k + 1] = self.code_before[k] + device_code_of(order.items[k]);
  const int needed = registers_for_terms(order, 0, order.count, machine->real_bytes);
  const bool is_short = self.code_before[order.count] <= LONGEST_LAUNCH + CODE_OF_A_COPY * roots.count;
  if (needed <= machine->registers && is_short) return;

  self.carried = carried_counts(order, roots);
  find_recomputed(&self);
  find_last_uses(&self, roots);
  int parts = 1;
  for (int64_t first = 0, end; (end = end_of_part(&self, first)) < order.count; first = end) {
    const term_list carried = carried_past(&self, first, end);
    if (carried.count) store_part(&self, map, carried), parts++;
  }
  kernel_note(kernel, "the pointwise work at %s is cut into %d launches: in one it would %s", describe_place(map),
              parts, needed > machine->registers ? format("take about %d registers", needed) : "be slow to compile");
  rebuild_map(map, regroup_terms(over_stored(&self, roots), outputs));
}
