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

typedef struct {
  stencil *cells;
  int axis;
  const term *edges[2], *faces[2]; // lower and upper
  bool shares_position, reverses_comparisons;
  table inputs, known;
  LIST(placed_term) comparisons;
  placed_term tie; // a comparison, or NULL; one of its operands is then made equal to the other
  bool tie_holds;
} prover;

static residue residue_of(prover *self, placed_term t);

static placed_term operand_of(placed_term t, int i) {
  t.of = t.of->operands[i];
  return t;
}

// Without the offsets that it does not depend on.
static placed_term normalised(prover *self, placed_term t) {
  const unsigned axes = axes_of_term(self->cells, t.of);
  for (int axis = 0; axis < MOST_MODAL_AXES; axis++)
    if (!(axes >> axis & 1)) t.offsets[axis] = 0;
  return t;
}

static bool is_same(placed_term a, placed_term b) {
  bool are_alike = a.of == b.of;
  for (int axis = 0; axis < MOST_MODAL_AXES; axis++) are_alike &= a.offsets[axis] == b.offsets[axis];
  return are_alike;
}

static residue of_leaf(prover *self, placed_term t) {
  if (t.of->kind == TERM_INPUT && !t.of->field.ptr) {
    const shift own = self->cells->shifts.items[t.of->component];
    t.of = own.of, t.offsets[own.axis] += own.is_up ? 1 : -1;
    return residue_of(self, t);
  }
  if (self->shares_position && t.of == self->faces[false]) t.of = self->faces[true], t.offsets[self->axis]--;
  void **known = TABLE_SLOT(&self->inputs, t);
  if (!*known)
    *known = COPY(t.of->kind == TERM_INPUT ? arbitrary_residue((int)self->inputs.count)
                                           : residue_of_constant(t.of->constant));
  return *(residue *)*known;
}

static residue of_comparison(prover *self, placed_term t, residue a, residue b) {
  if (self->tie.of && is_same(t, self->tie)) return self->tie_holds;
  if (!self->tie.of) PUSH(self->comparisons, t);
  const residue odd = residue_of_operation(TERM_SIN, residue_of_operation(TERM_SUB, b, a, 0), 0, 0);
  return residue_of_operation(TERM_DIV, residue_of_operation(TERM_ADD, 1, odd, 0), 2, 0);
}

static residue work_out(prover *self, placed_term t) {
  if (t.of == self->edges[!t.offsets[self->axis]] && (unsigned)t.offsets[self->axis] <= 1) return 0;
  if (self->tie.of) {
    const bool varying = self->tie.of->operands[0]->kind == TERM_CONSTANT ||
                         self->tie.of->operands[1]->id > self->tie.of->operands[0]->id;
    const int moved = self->tie.of->operands[varying]->kind == TERM_CONSTANT ? !varying : varying;
    if (is_same(t, normalised(self, operand_of(self->tie, moved))))
      return residue_of(self, operand_of(self->tie, !moved));
  }
  if (is_leaf(t.of)) return of_leaf(self, t);
  residue given[3] = {0};
  for (int i = 0; i < term_infos[t.of->kind].arity; i++) given[i] = residue_of(self, operand_of(t, i));
  if (self->reverses_comparisons && (t.of->kind == TERM_LESS || t.of->kind == TERM_LESS_EQUAL))
    return of_comparison(self, t, given[0], given[1]);
  return residue_of_operation(t.of->kind, given[0], given[1], given[2]);
}

static residue residue_of(prover *self, placed_term t) {
  t = normalised(self, t);
  const residue *known = TABLE_FIND(&self->known, t);
  if (known) return *known;
  const residue value = work_out(self, t);
  *TABLE_SLOT(&self->known, t) = COPY(value);
  return value;
}

// An arbitrary combination of them, which is zero only if all are. Each term comes after its operands, so that the
// recursion stays shallow.
static residue of_all(prover *self, term_list terms, int offset) {
  placed_term t = {0};
  t.offsets[self->axis] = (int8_t)offset;
  EACH (each, terms_in_order(terms)) t.of = *each, residue_of(self, t);
  residue sum = 0;
  for (int k = 0; k < terms.count; k++)
    t.of = terms.items[k], sum = residue_of_operation(TERM_FMA, arbitrary_residue(-1 - k), residue_of(self, t), sum);
  return sum;
}

static residue at_tie(prover *self, term_list upper, bool holds) {
  self->known = (table){0}, self->tie_holds = holds;
  return of_all(self, upper, 0);
}

static bool cancel(prover *self, term_list upper, term_list lower) {
  self->known = (table){0};
  const residue own = of_all(self, upper, 0);
  const int64_t comparisons = self->comparisons.count;
  if (of_all(self, lower, 1) != opposite_residue(own)) return false;
  for (int64_t k = 0; k < comparisons; k++) {
    self->tie = self->comparisons.items[k];
    if (at_tie(self, upper, true) != at_tie(self, upper, false)) return false;
  }
  return true;
}

bool are_opposite(stencil *self, term_list upper, term_list lower, int axis, bool shares_position) {
  prover proof = {self,
                  axis,
                  {edge_term(self, axis, false), edge_term(self, axis, true)},
                  {axis_term(self, axis, DG_AXIS_FACE), axis_term(self, axis, DG_AXIS_FACE + 1)},
                  shares_position};
  if (cancel(&proof, upper, lower)) return true;
  proof.reverses_comparisons = true;
  return cancel(&proof, upper, lower);
}
