// Moves costly terms that are the same at all the points of an item into a map over items. A function's `let` is
// computed where it is used, so a sensor's exponential would otherwise be taken at every point of every face. On a
// stacked space, those that are the same on all levels then move into a map over the flat one.
#include "analysis/formulas.h"
#include "editing.h"
#include "passes.h"
#include "stacks.h"
#include "support/text.h"
#include "term_cost.h"

// As term_cost counts `issue`: two divisions. Less is not worth a step of its own.
enum { LEAST_COST = 10, FEWEST_POINTS = 4 };

typedef struct {
  formula terms;
  table varies, slot_of;
  term_list hoisted;
  MlirValue field;
} hoister;

// The largest reals that do not vary. Of a term that no field can hold, the operands are taken.
static void find_hoisted(hoister *self, term_list roots, term_list order) {
  table is_read = {0};
  EACH (root, roots) *TABLE_SLOT(&is_read, *root) = self;
  for (int64_t k = order.count - 1; k >= 0; k--) {
    const term *t = order.items[k];
    if (!TABLE_FIND(&is_read, t) || is_leaf(t)) continue;
    if (!is_real(t) || TABLE_FIND(&self->varies, t)) {
      for (int i = 0; i < term_infos[t->kind].arity; i++) *TABLE_SLOT(&is_read, t->operands[i]) = self;
      continue;
    }
    *TABLE_SLOT(&self->slot_of, t) = boxed(self->hoisted.count);
    PUSH(self->hoisted, t);
  }
}

static const term *read_hoisted(void *context, const term *old, const term *rebuilt) {
  hoister *self = context;
  const int slot = (int)unboxed(TABLE_FIND(&self->slot_of, old));
  return slot < 0 ? rebuilt : term_input(&self->terms, self->field, slot);
}

static MlirOperation hoist_to(MlirOperation map, site where) {
  hoister self = {0};
  const output_list outputs = read_map(&self.terms, map, NULL);
  const term_list roots = all_terms(outputs), order = terms_in_order(roots);
  self.varies = find_varying(order, where);
  find_hoisted(&self, roots, order);
  if (cost_of_terms(self.hoisted).issue < LEAST_COST + 2.0 * (double)self.hoisted.count) return map;
  const builder at = ir_before(map);
  self.field = build_single_map(&at, where, self.hoisted);
  if (name_of(ir_result(map, 0))) set_name(self.field, format("terms of %s", name_of(ir_result(map, 0))));
  return rebuild_map(map, regroup_terms(rewrite_terms(&self.terms, roots, read_hoisted, &self), outputs));
}

static void hoist(MlirOperation map) {
  const site own = site_of(ir_result(map, 0));
  if (own.space && most_points(map, own) >= FEWEST_POINTS) map = hoist_to(map, (site){domain_of(map)});
  if (stack_height(map, own) >= FEWEST_POINTS) hoist_to(map, flat_site(map, own));
}

const pass hoist_from_points_pass = {"dg-hoist-from-points", "Compute once for an item what all its points share",
                                     .needs = MATHEMATICAL, .on = OP_MAP, .rewrite = hoist};
