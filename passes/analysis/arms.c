#include "analysis/arms.h"

#include "term_cost.h"

// A body that is much longer is cut into pieces, which must not branch. The least cost is that of a library function,
// or of a few mispredicted branches in ten. An arm's test grows with its depth.
enum { MOST_TERMS = 1500, MOST_DEPTH = 32, LEAST_COST_TO_SKIP = 40 };

typedef struct {
  term_list order;
  table arm_of, is_placed, arm_by_key;
  LIST(arm *) arms; // each after its parent
} finder;

static int depth_of(const arm *a) { return a ? a->depth : 0; }

static arm *common_arm(arm *a, arm *b) {
  while (a != b) {
    if (depth_of(a) > depth_of(b))
      a = a->parent;
    else
      b = b->parent;
  }
  return a;
}

static bool is_within(const arm *inner, const arm *outer) {
  while (depth_of(inner) > outer->depth) inner = inner->parent;
  return inner == outer;
}

static arm *arm_in(finder *self, arm *parent, const term *condition, bool side) {
  if (depth_of(parent) == MOST_DEPTH) return parent;
  const uintptr_t key[] = {(uintptr_t)parent, (uintptr_t)condition, side};
  void **known = TABLE_SLOT(&self->arm_by_key, key);
  if (!*known) {
    PUSH(self->arms, *known = NEW(arm, 1));
    *(arm *)*known = (arm){parent, condition, side, depth_of(parent) + 1};
  }
  return *known;
}

static void add_use(finder *self, const term *t, arm *where) {
  if (TABLE_FIND(&self->is_placed, t)) where = common_arm(where, TABLE_FIND(&self->arm_of, t));
  *TABLE_SLOT(&self->is_placed, t) = self;
  *TABLE_SLOT(&self->arm_of, t) = where;
}

static void place_terms(finder *self, term_list roots) {
  EACH (root, roots) add_use(self, *root, NULL);
  for (int64_t k = self->order.count - 1; k >= 0; k--) {
    const term *t = self->order.items[k];
    arm *own = TABLE_FIND(&self->arm_of, t);
    if (own && !is_leaf(t)) own->cost += issue_of(t->kind);
    for (int i = 0; i < term_infos[t->kind].arity; i++)
      add_use(self, t->operands[i], t->kind == TERM_SELECT && i ? arm_in(self, own, t->operands[0], i == 1) : own);
  }
}

static void find_read_choices(const finder *self) {
  EACH (each, self->order)
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++) {
      const term *operand = (*each)->operands[i];
      arm *home = operand->kind == TERM_SELECT ? TABLE_FIND(&self->arm_of, operand) : NULL;
      if (home && is_within(TABLE_FIND(&self->arm_of, *each), home)) home->reads_choices = true;
    }
}

// Skipping ------------------------------------------------------------------------------------------------------------

static bool is_computed_in(const finder *self, const term *t, const arm *a) {
  return !is_leaf(t) && is_within(TABLE_FIND(&self->arm_of, t), a);
}

static void add_once(term_list *to, table *seen, const term *t) {
  if (!TABLE_FIND(seen, t)) PUSH(*to, t);
  *TABLE_SLOT(seen, t) = seen;
}

static void find_border(const finder *self, arm *a) {
  table seen = {0};
  for (const arm *level = a; level; level = is_narrowed_by_parent(level) ? level->parent : NULL)
    add_once(&a->needs, &seen, level->condition);
  EACH (each, self->order) {
    const bool is_inside = is_computed_in(self, *each, a);
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++)
      if (is_computed_in(self, (*each)->operands[i], a) != is_inside)
        add_once(is_inside ? &a->needs : &a->gives, &seen, (*each)->operands[i]);
  }
}

// As when one choice on a condition feeds, by way of other work, the arm of a second choice on it.
static bool needs_itself(const finder *self, const arm *a) {
  term_list reached = {0};
  table seen = {0};
  EACH (need, a->needs) add_once(&reached, &seen, *need);
  for (int64_t k = 0; k < reached.count; k++) {
    const term *t = reached.items[k];
    if (is_leaf(t)) continue;
    if (is_computed_in(self, t, a)) return true;
    for (int i = 0; i < term_infos[t->kind].arity; i++) add_once(&reached, &seen, t->operands[i]);
    for (const arm *own = skipped_arm_of(TABLE_FIND(&self->arm_of, t)); own; own = skipped_arm_of(own->parent))
      EACH (need, own->needs) add_once(&reached, &seen, *need);
  }
  return false;
}

static void choose_skipped_arms(finder *self) {
  for (int64_t k = self->arms.count - 1; k >= 0; k--) {
    arm *a = self->arms.items[k];
    if (a->cost >= LEAST_COST_TO_SKIP) {
      find_border(self, a);
      a->is_skipped = !needs_itself(self, a);
    }
    if (a->parent && !(a->is_skipped && is_narrowed_by_parent(a))) a->parent->cost += a->cost;
  }
}

table find_arms(term_list roots) {
  finder self = {terms_in_order(roots)};
  bool has_choice = false;
  EACH (each, self.order) has_choice |= (*each)->kind == TERM_SELECT;
  if (!has_choice || self.order.count > MOST_TERMS) return self.arm_of;
  place_terms(&self, roots);
  find_read_choices(&self);
  choose_skipped_arms(&self);
  return self.arm_of;
}

const arm *skipped_arm_of(const arm *inner) {
  while (inner && !inner->is_skipped) inner = inner->parent;
  return inner;
}

term_list terms_before_arms(const table *arms, term_list order) {
  table is_later = {0};
  term_list before = {0};
  EACH (each, order) {
    const term *t = *each;
    bool follows = !is_leaf(t) && skipped_arm_of(TABLE_FIND(arms, t));
    for (int i = 0; i < term_infos[t->kind].arity; i++) follows |= TABLE_FIND(&is_later, t->operands[i]) != NULL;
    if (follows)
      *TABLE_SLOT(&is_later, t) = &is_later;
    else
      PUSH(before, t);
  }
  return before;
}
