// Turns the divisions by a constant, or by a value that is divided by more than once, into products with a reciprocal.
// That changes their last bits, so only --fast-math asks for it.
#include <math.h>

#include "editing.h"
#include "iteration.h"
#include "passes.h"

typedef struct {
  formula *terms;
  table divisions; // by each divisor, less one
} sharer;

static const term *multiply_instead(void *context, const term *old, const term *rebuilt) {
  const sharer *self = context;
  if (old->kind != TERM_DIV || rebuilt->kind != TERM_DIV) return rebuilt;
  const term *divisor = rebuilt->operands[1];
  // The reciprocal of a constant must be a normal number in single precision too.
  const bool is_worthwhile = divisor->kind == TERM_CONSTANT
                                 ? isnormal((float)(1 / divisor->constant))
                                 : unboxed(TABLE_FIND(&self->divisions, old->operands[1])) > 0;
  if (!is_worthwhile) return rebuilt;
  const term *reciprocal = term_binary(self->terms, TERM_DIV, term_constant(self->terms, 1), divisor);
  return term_binary(self->terms, TERM_MUL, rebuilt->operands[0], reciprocal);
}

static term_list share_reciprocals(formula *terms, term_list roots) {
  sharer self = {terms};
  roots = transform_loops(terms, roots, share_reciprocals);
  EACH (each, terms_in_order(roots)) {
    if ((*each)->kind != TERM_DIV) continue;
    void **count = TABLE_SLOT(&self.divisions, (*each)->operands[1]);
    *count = boxed(unboxed(*count) + 1);
  }
  return rewrite_terms(terms, roots, multiply_instead, &self);
}

static void run(MlirOperation kernel) {
  EACH_OP (op, ir_body(kernel)) transform_bodies(op, share_reciprocals);
}

const pass share_reciprocals_pass = {"dg-share-reciprocals", "Multiply by reciprocals in place of dividing",
                                     .needs = MATHEMATICAL, .rewrite = run};
