// Lightens the body of each dg.pairs. Where algebra shows that both points receive the same flux, or opposite ones, it
// is computed once. What depends on one point alone moves to a map before the op, and so runs once for the point
// rather than once for each of its pairs. That includes the logarithms in a log_mean.
#include "analysis/guards.h"
#include "analysis/log_mean.h"
#include "analysis/residues.h"
#include "editing.h"
#include "graphs/min_cut.h"
#include "passes.h"
#include "support/text.h"
#include "target.h"
#include "term_cost.h"

typedef struct {
  formula terms;
  pairs op;
  int real_bytes;
  table roles_of;   // term -> the set of pair_roles that it depends on
  table slot_of;    // a term of the first point -> its component in the new states
  term_list stored; // those terms
} hoister;

static void share_between_orders(hoister *self) {
  const term_list first = flux_to(&self->op, OF_FIRST), second = flux_to(&self->op, OF_SECOND);
  const residue *values = residues_of(terms_in_order(self->op.fluxes), NULL);
  for (int c = 0; c < first.count; c++) {
    const residue own = values[first.items[c]->id], other = values[second.items[c]->id];
    if (other == own)
      second.items[c] = first.items[c];
    else if (other == opposite_residue(own))
      second.items[c] = term_unary(&self->terms, TERM_NEG, first.items[c]);
  }
}

// What depends on one point -------------------------------------------------------------------------------------------

static unsigned roles_of(const hoister *self, const term *t) {
  return (unsigned)unboxed(TABLE_FIND(&self->roles_of, t));
}

static void find_roles(hoister *self, term_list roots) {
  const term_list order = terms_in_order(roots);
  EACH (each, order) {
    unsigned roles = (*each)->kind == TERM_INPUT ? 1U << role_of_variable(*each) : 0;
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++) roles |= roles_of(self, (*each)->operands[i]);
    *TABLE_SLOT(&self->roles_of, *each) = boxed(roles);
  }
}

static bool is_of_point(const hoister *self, const term *t, pair_role point) {
  return (roles_of(self, t) & ~(1U << OF_ITEM)) == 1U << point;
}
static bool is_of_one_point(const hoister *self, const term *t) {
  return is_of_point(self, t, OF_FIRST) || is_of_point(self, t, OF_SECOND);
}

static const term *open_mean_of_points(void *context, const term *old, const term *rebuilt) {
  hoister *self = context;
  if (rebuilt->kind != TERM_LOG_MEAN || old->kind != TERM_LOG_MEAN || is_of_one_point(self, old) ||
      !is_of_one_point(self, old->operands[0]) || !is_of_one_point(self, old->operands[1]))
    return rebuilt;
  return open_log_mean_by_logs(&self->terms, rebuilt->operands[0], rebuilt->operands[1], self->real_bytes);
}

// Term of either point -> the same function of the first.
static table as_of_first(hoister *self, term_list order) {
  term_list of_second = {0};
  table image = {0};
  EACH (each, order) {
    if (is_of_point(self, *each, OF_FIRST)) *TABLE_SLOT(&image, *each) = (void *)*each;
    if (is_of_point(self, *each, OF_SECOND)) PUSH(of_second, *each);
  }
  const term_list swapped = mirror_terms(&self->terms, of_second, true, false);
  find_roles(self, swapped);
  for (int k = 0; k < swapped.count; k++) *TABLE_SLOT(&image, of_second.items[k]) = (void *)swapped.items[k];
  return image;
}

// What the rest of the body reads of the points, as terms of the first.
static term_list find_frontier(const hoister *self, term_list order, const table *image) {
  term_list used = {0}, frontier = {0};
  EACH (root, self->op.fluxes) PUSH(used, *root);
  EACH (each, order)
    for (int i = 0; !is_of_one_point(self, *each) && i < term_infos[(*each)->kind].arity; i++)
      PUSH(used, (*each)->operands[i]);
  EACH (each, used)
    if (TABLE_FIND(image, *each)) PUSH(frontier, TABLE_FIND(image, *each));
  return frontier;
}

// Which to hoist ------------------------------------------------------------------------------------------------------

// Each pair loads what is stored, and that crowds the cache. So a few products of stored values are better done again.
// The source's side of the cut is hoisted. Each term has a node, and one after it that is on the sink's side if a pair
// needs its value.
static table choose_hoisted(const hoister *self, term_list frontier) {
  enum { TENTHS = 10, COST_OF_STORED = 15 };
  const term_list order = terms_in_order(frontier);
  cut_graph graph = cut_graph_create();
  table node_of = {0}, is_hoisted = {0};
  EACH (each, order) {
    const term *t = *each;
    if (!is_of_one_point(self, t)) continue;
    const int node = cut_add_node(&graph);
    *TABLE_SLOT(&node_of, t) = boxed(node);
    cut_add_edge(&graph, CUT_SOURCE, node, is_leaf(t) ? UNCUTTABLE : (int64_t)(TENTHS * issue_of(t->kind)));
    cut_add_edge(&graph, node, cut_add_node(&graph), is_real(t) ? COST_OF_STORED : UNCUTTABLE);
    for (int i = 0; i < term_infos[t->kind].arity; i++) {
      const int operand = (int)unboxed(TABLE_FIND(&node_of, t->operands[i]));
      if (operand < 0) continue;
      cut_add_edge(&graph, operand + 1, node, UNCUTTABLE);
      cut_add_edge(&graph, node, operand, UNCUTTABLE);
    }
  }
  table is_needed = {0};
  EACH (each, frontier) {
    if (!TABLE_FIND(&is_needed, *each))
      cut_add_edge(&graph, (int)unboxed(TABLE_FIND(&node_of, *each)) + 1, CUT_SINK, UNCUTTABLE);
    *TABLE_SLOT(&is_needed, *each) = &is_needed;
  }
  const bool *is_early = cut_solve(&graph);
  EACH (each, order)
    if (TABLE_FIND(&node_of, *each) && is_early[unboxed(TABLE_FIND(&node_of, *each))])
      *TABLE_SLOT(&is_hoisted, *each) = &is_hoisted;
  return is_hoisted;
}

// Rewriting -----------------------------------------------------------------------------------------------------------

typedef struct {
  hoister *owner;
  table image, is_hoisted;
} rewriting;

static const term *stored_as(const rewriting *self, const term *t) {
  const term *of_first = TABLE_FIND(&self->image, t);
  return of_first && is_real(t) && TABLE_FIND(&self->is_hoisted, of_first) ? of_first : NULL;
}

static void keep(hoister *self, const term *of_first) {
  if (!of_first || TABLE_FIND(&self->slot_of, of_first)) return;
  *TABLE_SLOT(&self->slot_of, of_first) = boxed(self->stored.count);
  PUSH(self->stored, of_first);
}

// The hoisted terms that the rest still reads.
static void find_stored(const rewriting *self, term_list order) {
  table is_needed = {0};
  EACH (root, self->owner->op.fluxes) *TABLE_SLOT(&is_needed, *root) = &is_needed;
  for (int64_t k = order.count - 1; k >= 0; k--) {
    const term *t = order.items[k];
    for (int i = 0; TABLE_FIND(&is_needed, t) && !stored_as(self, t) && i < term_infos[t->kind].arity; i++)
      *TABLE_SLOT(&is_needed, t->operands[i]) = &is_needed;
  }
  EACH (each, order)
    if (TABLE_FIND(&is_needed, *each)) keep(self->owner, stored_as(self, *each));
}

static const term *read_stored(void *context, const term *old, const term *rebuilt) {
  const rewriting *self = context;
  const term *of_first = stored_as(self, old);
  const int slot = of_first ? (int)unboxed(TABLE_FIND(&self->owner->slot_of, of_first)) : -1;
  return slot < 0
             ? rebuilt
             : pair_variable(&self->owner->terms, is_of_point(self->owner, old, OF_FIRST) ? OF_FIRST : OF_SECOND, slot);
}

static const term *read_fields(void *context, const term *old, const term *rebuilt) {
  hoister *self = context;
  if (old->kind != TERM_INPUT) return rebuilt;
  return term_input(&self->terms, role_of_variable(old) == OF_ITEM ? self->op.given : self->op.states,
                    component_of_variable(old));
}

static MlirValue build_states(hoister *self, MlirOperation op) {
  const term_list output = rewrite_terms(&self->terms, self->stored, read_fields, self);
  const builder at = ir_before(op);
  const MlirValue states = build_single_map(
      &at, site_of(self->op.states), self->op.guard.ptr ? guard_terms(&self->terms, output, self->op.guard) : output);
  if (name_of(ir_result(op, 0))) set_name(states, format("terms of %s", name_of(ir_result(op, 0))));
  return states;
}

static void report(const hoister *self, MlirOperation op, int64_t flops_before) {
  const term_list order = terms_in_order(self->stored);
  int logarithms = 0;
  EACH (each, order) logarithms += (*each)->kind == TERM_LOG;
  const char *name = name_of(ir_result(op, 0));
  kernel_note(parent_of(op),
              "%s takes %s%s once for each point, and %s for each pair; as written, a pair's two fluxes take %lld",
              name ? name : "a two-point flux", counted(cost_of_terms(self->stored).flops, "flop"),
              logarithms ? format(", with %s,", counted(logarithms, "logarithm")) : "",
              counted(cost_of_terms(self->op.fluxes).flops, "flop"), (long long)flops_before);
}

static void hoist(MlirOperation op) {
  hoister self = {.terms.location = mlirOperationGetLocation(op), .real_bytes = target_of(op).real_bytes};
  self.op = read_pairs(&self.terms, op);
  const int64_t flops_before = 2 * cost_of_terms(open_log_means(&self.terms, flux_to(&self.op, OF_FIRST))).flops;
  share_between_orders(&self);
  find_roles(&self, self.op.fluxes);
  self.op.fluxes = rewrite_terms(&self.terms, self.op.fluxes, open_mean_of_points, &self);
  find_roles(&self, self.op.fluxes);

  const term_list order = terms_in_order(self.op.fluxes);
  rewriting change = {&self, as_of_first(&self, order)};
  change.is_hoisted = choose_hoisted(&self, find_frontier(&self, order, &change.image));
  find_stored(&change, order);
  if (cost_of_terms(self.stored).issue > 0) {
    self.op.fluxes = rewrite_terms(&self.terms, self.op.fluxes, read_stored, &change);
    self.op.states = build_states(&self, op);
  }
  report(&self, op, flops_before);
  rebuild_pairs(op, &self.op);
}

const pass hoist_from_pairs_pass = {"dg-hoist-from-pairs",
                                    "Compute once what a point's pairs, or a pair's two orders, share",
                                    .needs = MATHEMATICAL, .on = OP_PAIRS, .rewrite = hoist};
