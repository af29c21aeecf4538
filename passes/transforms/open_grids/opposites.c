// Whether the two cells at a face compute opposite fluxes, by algebra (analysis/residues.h).
//
// An upwind flux is opposite only because x > 0 on one side is the reverse of -x > 0 on the other. So if need be a
// comparison is taken as (1 + an odd function of its margin) / 2. That is wrong at a tie, where the flux must therefore
// not depend on it.
#include "analysis/residues.h"
#include "transforms/open_grids/stencil.h"

// A term in the cell that is so far along each axis.
typedef struct {
  const term *of;
  int8_t offsets[sizeof(void *)];
} placed_term;

// The fluxes are written out as a list of these, since they are worked out again for each tie.
typedef struct {
  const term *of; // NULL if the value is given
  int operands[3];
  residue value;
} step;

typedef struct {
  stencil *cells;
  int axis;
  const term *edges[2], *faces[2]; // lower and upper
  bool shares_position;
  table step_of;
  LIST(step) steps;
} prover;

// Writing out
// -----------------------------------------------------------------------------------------------------------

static int step_for(prover *self, placed_term t);

static int add_step(prover *self, step added) {
  PUSH(self->steps, added);
  return (int)self->steps.count - 1;
}

static int step_for_leaf(prover *self, placed_term t) {
  if (t.of->kind == TERM_CONSTANT) return add_step(self, (step){.value = residue_of_constant(t.of->constant)});
  if (!t.of->field.ptr) {
    const shift own = self->cells->shifts.items[t.of->component];
    t.of = own.of, t.offsets[own.axis] += own.is_up ? 1 : -1;
    return step_for(self, t);
  }
  if (!self->shares_position || t.of != self->faces[false])
    return add_step(self, (step){.value = arbitrary_residue((int)self->steps.count)});
  t.of = self->faces[true], t.offsets[self->axis]--;
  return step_for(self, t);
}

static int new_step_for(prover *self, placed_term t) {
  const bool is_edge_between = t.of == self->edges[!t.offsets[self->axis]] && (unsigned)t.offsets[self->axis] <= 1;
  if (is_edge_between) return add_step(self, (step){0});
  if (is_leaf(t.of)) return step_for_leaf(self, t);
  step own = {t.of};
  for (int i = 0; i < term_infos[own.of->kind].arity; i++)
    t.of = own.of->operands[i], own.operands[i] = step_for(self, t);
  return add_step(self, own);
}

static int step_for(prover *self, placed_term t) {
  const unsigned axes = axes_of_term(self->cells, t.of);
  for (int axis = 0; axis < MOST_MODAL_AXES; axis++)
    if (!(axes >> axis & 1)) t.offsets[axis] = 0;
  int64_t known = unboxed(TABLE_FIND(&self->step_of, t));
  if (known < 0) known = new_step_for(self, t), *TABLE_SLOT(&self->step_of, t) = boxed(known);
  return (int)known;
}

// Each term comes after its operands, so that the recursion stays shallow.
static int_list steps_for(prover *self, term_list roots, int offset) {
  placed_term t = {0};
  t.offsets[self->axis] = (int8_t)offset;
  EACH (each, terms_in_order(roots)) t.of = *each, step_for(self, t);
  int_list steps = {0};
  EACH (root, roots) {
    t.of = *root;
    PUSH(steps, step_for(self, t));
  }
  return steps;
}

// Working out
// -----------------------------------------------------------------------------------------------------------

static bool is_comparison(const step *own) {
  return own->of && (own->of->kind == TERM_LESS || own->of->kind == TERM_LESS_EQUAL);
}

static residue reversible_comparison(residue a, residue b) {
  const residue odd = residue_of_operation(TERM_SIN, residue_of_operation(TERM_SUB, b, a, 0), 0, 0);
  return residue_of_operation(TERM_MUL, residue_of_operation(TERM_ADD, 1, odd, 0), residue_of_constant(0.5), 0);
}

typedef struct {
  bool reverses_comparisons;
  int pinned[2]; // steps that have these values whatever their operands; or -1
  residue values[2];
} assumptions;

static void work_out(prover *self, int64_t end, assumptions given) {
  step *steps = self->steps.items;
  for (step *own = steps; own < steps + end; own++) {
    const residue a = steps[own->operands[0]].value, b = steps[own->operands[1]].value;
    if (own->of)
      own->value = given.reverses_comparisons && is_comparison(own)
                       ? reversible_comparison(a, b)
                       : residue_of_term(own->of, (residue[]){a, b, steps[own->operands[2]].value});
    for (int k = 0; k < 2; k++)
      if (own - steps == given.pinned[k]) own->value = given.values[k];
  }
}

// An arbitrary one, which is zero only if all of them are.
static residue combination_of(const prover *self, int_list roots) {
  residue sum = 0;
  for (int k = 0; k < roots.count; k++)
    sum = residue_of_operation(TERM_FMA, arbitrary_residue(-1 - k), self->steps.items[roots.items[k]].value, sum);
  return sum;
}

static bool cancel(prover *self, int_list upper, int_list lower, bool reverses_comparisons) {
  work_out(self, self->steps.count, (assumptions){reverses_comparisons, {-1, -1}});
  return combination_of(self, lower) == opposite_residue(combination_of(self, upper));
}

// The later of its operands is made equal to the other, unless it is a constant.
static bool is_harmless_tie(prover *self, int_list upper, int64_t end, int comparison) {
  const step *own = &self->steps.items[comparison];
  const bool is_second = own->of->operands[1]->kind != TERM_CONSTANT &&
                         (own->of->operands[0]->kind == TERM_CONSTANT || own->operands[1] > own->operands[0]);
  step *moved = &self->steps.items[own->operands[is_second]];
  const residue before = moved->value, other = self->steps.items[own->operands[!is_second]].value;
  residue outcomes[2];
  for (int holds = 0; holds < 2; holds++) {
    work_out(self, end, (assumptions){true, {own->operands[is_second], comparison}, {other, holds}});
    outcomes[holds] = combination_of(self, upper);
  }
  moved->value = before;
  work_out(self, comparison + 1, (assumptions){true, {-1, -1}});
  return outcomes[false] == outcomes[true];
}

bool are_opposite(stencil *self, term_list upper, term_list lower, int axis, bool shares_position) {
  prover proof = {self,
                  axis,
                  {edge_term(self, axis, false), edge_term(self, axis, true)},
                  {axis_term(self, axis, DG_AXIS_FACE), axis_term(self, axis, DG_AXIS_FACE + 1)},
                  shares_position};
  const int_list above = steps_for(&proof, upper, 0);
  const int64_t own_steps = proof.steps.count;
  const int_list below = steps_for(&proof, lower, 1);
  if (cancel(&proof, above, below, false)) return true;
  if (!cancel(&proof, above, below, true)) return false;
  for (int k = (int)own_steps - 1; k >= 0; k--)
    if (is_comparison(&proof.steps.items[k]) && !is_harmless_tie(&proof, above, own_steps, k)) return false;
  return true;
}
