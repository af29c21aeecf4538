// An arm of an `if` may hold operators, which are steps of their own. If the condition is the same all over an item,
// this finds the steps that serve only that arm, and gives them the condition as a flag. A dg.pairs takes it as its
// guard, and a costly map computes its results in an arm of its own. The loops then skip them (analysis/arms.h).
//
// It leaves alone matrices, and whatever a neighbour or a reduction reads. What is skipped is 0, so it also leaves
// alone a value that the arm then divides by, or takes a root or a function of: a program may run with traps on.
#include "analysis/arms.h"
#include "analysis/formulas.h"
#include "analysis/guards.h"
#include "editing.h"
#include "passes.h"

typedef struct {
  formula terms;
  table guard_of; // value -> the one condition under which it is read, or &always
  table flag_of;  // condition and domain -> its field
} guarder;

static const term always;

static const term *guard_of(const guarder *self, MlirValue value) {
  const term *guard = TABLE_FIND(&self->guard_of, value);
  return guard && !is_final_value(value) ? guard : &always;
}

static const term *common_guard(const term *so_far, const term *guard) {
  return !so_far || so_far == guard ? guard : &always;
}

static void add_reading(guarder *self, MlirValue value, const term *guard) {
  void **known = TABLE_SLOT(&self->guard_of, value);
  *known = (void *)common_guard(*known, guard);
}

// Finding the conditions ----------------------------------------------------------------------------------------------

static const term *outermost_guard(guarder *self, const arm *inner, const table *varies) {
  const term *guard = &always;
  for (const arm *a = inner; a; a = a->parent)
    if (!TABLE_FIND(varies, a->condition))
      guard = a->side ? a->condition : term_unary(&self->terms, TERM_NOT, a->condition);
  return guard;
}

static bool can_trap_on(const term *t, int operand) {
  if (t->kind == TERM_LOOP) return true; // which zeros could also keep from ending
  return t->kind == TERM_DIV ? operand == 1 : t->kind == TERM_SQRT || t->kind == TERM_LOG_MEAN || t->kind >= TERM_POW;
}

// The terms that reach a divisor, a root or a function before a guard's choice drops them.
static table find_exposed(guarder *self, term_list order, const table *arms, const table *varies) {
  table is_exposed = {0};
  for (int64_t k = order.count - 1; k >= 0; k--) {
    const term *t = order.items[k];
    const bool drops = t->kind == TERM_SELECT && !TABLE_FIND(varies, t->operands[0]) &&
                       outermost_guard(self, TABLE_FIND(arms, t), varies) == &always;
    for (int i = 0; i < term_infos[t->kind].arity; i++)
      if (can_trap_on(t, i) || (TABLE_FIND(&is_exposed, t) && !drops)) *TABLE_SLOT(&is_exposed, t->operands[i]) = self;
  }
  return is_exposed;
}

static void follow_map(guarder *self, MlirOperation map) {
  const output_list outputs = read_map(&self->terms, map, NULL);
  for (int r = 0; r < outputs.count; r++) {
    const term *guard = guard_of(self, ir_result(map, r));
    EACH (each, outputs.items[r])
      if (guard != &always) *each = term_select(&self->terms, guard, *each, term_constant(&self->terms, 0));
  }
  const term_list roots = all_terms(outputs), order = terms_in_order(roots);
  const table arms = find_arms(roots), varies = find_varying(order, (site){0});
  const table is_exposed = find_exposed(self, order, &arms, &varies);
  EACH (each, order)
    if ((*each)->kind == TERM_INPUT)
      add_reading(self, (*each)->field,
                  TABLE_FIND(&is_exposed, *each) ? &always : outermost_guard(self, TABLE_FIND(&arms, *each), &varies));
}

static bool has_points(MlirValue field) { return site_of(field).space && !is_domain(space_of(owner_of(field), field)); }

static void follow(guarder *self, MlirOperation op) {
  const op_kind kind = kind_of(op);
  if (kind == OP_MAP && has_points(ir_result(op, 0))) {
    follow_map(self, op);
    return;
  }
  const value_list operands = ir_operands(op), results = ir_results(op);
  const term *guard = applies_matrix(kind) ? NULL : &always;
  EACH (result, results) guard = common_guard(guard, guard_of(self, *result));
  EACH (operand, operands) add_reading(self, *operand, guard);
}

// Guarding ------------------------------------------------------------------------------------------------------------

static MlirValue flag_for(guarder *self, MlirOperation step, const term *guard) {
  const void *key[] = {guard, domain_of(step)};
  void **known = TABLE_SLOT(&self->flag_of, key);
  if (*known) return (MlirValue){*known};
  const term *flag = term_select(&self->terms, guard, term_constant(&self->terms, 1), term_constant(&self->terms, 0));
  const builder at = ir_before(step);
  const MlirValue field = build_single_map(&at, (site){domain_of(step)}, (term_list){&flag, 1});
  set_name(field, "whether an arm is taken");
  *known = (void *)field.ptr;
  return field;
}

static void guard_pairs(guarder *self, MlirOperation op) {
  pairs own = read_pairs(&(formula){0}, op);
  if (own.guard.ptr) return;
  own.guard = flag_for(self, op, guard_of(self, ir_result(op, 0)));
  rebuild_pairs(op, &own);
}

static bool skips_an_arm_on(term_list roots, const table *flags) {
  const table arms = find_arms(roots);
  EACH (root, roots) {
    if ((*root)->kind != TERM_SELECT || !TABLE_FIND(flags, (*root)->operands[0])) continue;
    const arm *own = TABLE_FIND(&arms, (*root)->operands[1]);
    if (own && own->is_skipped) return true;
  }
  return false;
}

static void guard_map(guarder *self, MlirOperation map) {
  formula terms = {0};
  const output_list outputs = read_map(&terms, map, NULL);
  table conditions = {0};
  for (int r = 0; r < outputs.count; r++) {
    const term *guard = guard_of(self, ir_result(map, r));
    if (guard == &always) continue;
    outputs.items[r] = guard_terms(&terms, outputs.items[r], flag_for(self, map, guard));
    EACH (each, outputs.items[r]) *TABLE_SLOT(&conditions, (*each)->operands[0]) = &conditions;
  }
  if (skips_an_arm_on(all_terms(outputs), &conditions)) rebuild_map(map, outputs);
}

static bool has_guarded_result(const guarder *self, MlirOperation op) {
  const value_list results = ir_results(op);
  EACH (result, results)
    if (has_points(*result) && guard_of(self, *result) != &always) return true;
  return false;
}

static void guard_steps(MlirOperation kernel) {
  guarder self = {.terms.location = mlirOperationGetLocation(kernel)};
  const op_list ops = ir_ops(ir_body(kernel));
  for (int64_t k = ops.count - 1; k >= 0; k--) follow(&self, ops.items[k]);
  bool has_flags = false;
  EACH (op, ops) {
    if ((kind_of(*op) != OP_PAIRS && kind_of(*op) != OP_MAP) || !has_guarded_result(&self, *op)) continue;
    (kind_of(*op) == OP_PAIRS ? guard_pairs : guard_map)(&self, *op);
    has_flags = true;
  }
  if (!has_flags) return;
  sort_ops(kernel);
  erase_dead_ops(kernel);
}

const pass guard_arms_pass = {"dg-guard-arms", "Let the steps in an arm be skipped where no item takes it",
                              .needs = EXPANDED, .rewrite = guard_steps};
