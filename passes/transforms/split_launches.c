// --dg-split on a GPU. A map that needs more registers than its kernel may spend is cut into maps that each fit. What
// one leaves for the next goes through global memory, in coalesced accesses, and so the chain is cut there too.
#include "analysis/naming.h"
#include "analysis/pressure.h"
#include "analysis/term_order.h"
#include "target.h"
#include "transforms/editing.h"
#include "transforms/split.h"

// The longest run from `first` that fits, found by doubling and halving. It holds at least one operation.
static int64_t longest_fitting_run(term_list order, int64_t first, int registers, int real_bytes) {
  int64_t fits = DG_MIN(first + 8, order.count), stride = 8;
  for (bool is_growing = true; stride > 0; stride = is_growing ? 2 * stride : stride / 2) {
    const int64_t end = DG_MIN(fits + stride, order.count);
    if (end > fits && pressure_of_terms(order, first, end, real_bytes).registers <= registers)
      fits = end;
    else
      is_growing = false;
  }
  return fits;
}

// For each place in the order, how many computed reals a cut there would have to store.
static int *carried_counts(term_list order, term_list roots) {
  table last_use = {0};
  for (int64_t k = 0; k < order.count; k++)
    for (int i = 0; i < term_infos[order.items[k]->kind].arity; i++)
      *TABLE_SLOT(&last_use, order.items[k]->operands[i]) = boxed(k);
  EACH (root, roots) *TABLE_SLOT(&last_use, *root) = boxed(order.count);
  int *counts = NEW(int, order.count + 2);
  for (int64_t k = 0; k < order.count; k++)
    if (term_infos[order.items[k]->kind].arity)
      counts[k + 1]++, counts[unboxed(TABLE_FIND(&last_use, order.items[k])) + 1]--;
  for (int64_t k = 1; k <= order.count; k++) counts[k] += counts[k - 1];
  return counts;
}

// A part may be as little as half of what fits, if it then leaves less behind.
static int64_t end_of_part(term_list order, const int *carried, int64_t first, const target *machine) {
  const int64_t longest = longest_fitting_run(order, first, machine->registers, machine->real_bytes);
  int64_t best = longest;
  for (int64_t end = longest; longest < order.count && 2 * end > first + longest; end--)
    if (carried[end] < carried[best]) best = end;
  return best;
}

typedef struct {
  formula terms;
  table stand_in; // for each term that an earlier map has stored
} cutter;

static const term *read_stored(void *context, const term *old, const term *rebuilt) {
  const cutter *self = context;
  const term *stored = TABLE_FIND(&self->stand_in, old);
  return stored ? stored : rebuilt;
}

// The reals among order[0, end) that later terms or the roots need. A condition is cheap, and is worked out again.
static term_list carried_past(const cutter *self, term_list order, int64_t end, term_list roots) {
  table is_needed = {0};
  term_list carried = {0};
  EACH (root, roots) *TABLE_SLOT(&is_needed, *root) = &is_needed;
  for (int64_t k = order.count - 1; k >= 0; k--) {
    const term *t = order.items[k];
    const int arity = term_infos[t->kind].arity;
    if (!TABLE_FIND(&is_needed, t) || TABLE_FIND(&self->stand_in, t)) continue;
    if (k < end && arity && !t->is_truth) PUSH(carried, t);
    for (int i = 0; (k >= end || t->is_truth) && i < arity; i++) *TABLE_SLOT(&is_needed, t->operands[i]) = &is_needed;
  }
  term_list in_order = {0};
  while (carried.count) PUSH(in_order, carried.items[--carried.count]);
  return in_order;
}

static void store_part(cutter *self, MlirOperation map, term_list carried) {
  const builder at = ir_before(map);
  const MlirValue part =
      build_single_map(&at, site_of(ir_result(map, 0)), rewrite_terms(&self->terms, carried, read_stored, self));
  set_placement(ir_definer(part), PLACE_IN_MEMORY);
  for (int c = 0; c < carried.count; c++) {
    const term *stored = term_input(&self->terms, part, c);
    *TABLE_SLOT(&self->stand_in, carried.items[c]) = (void *)stored;
  }
}

void split_into_launches(MlirOperation kernel, MlirOperation map, const target *machine) {
  cutter self = {0};
  const output_list outputs = read_map(&self.terms, map, NULL);
  const term_list roots = all_terms(outputs), order = terms_in_emission_order(outputs);
  const int needed = pressure_of_terms(order, 0, order.count, machine->real_bytes).registers;
  if (needed <= machine->registers) return;

  const int *counts = carried_counts(order, roots);
  int parts = 1;
  for (int64_t end = 0; (end = end_of_part(order, counts, end, machine)) < order.count;) {
    const term_list carried = carried_past(&self, order, end, roots);
    if (carried.count) store_part(&self, map, carried), parts++;
  }
  kernel_note(kernel, "the pointwise work at %s is cut into %d launches: in one it would take about %d registers",
              describe_place(map), parts, needed);
  rebuild_map(map, regroup_terms(rewrite_terms(&self.terms, roots, read_stored, &self), outputs));
}
