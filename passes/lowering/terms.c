// Formulas, emitted depth first.
#include "analysis/quotients.h"
#include "loops.h"
#include "lowering/emit.h"

// Leaves are fetched just before each use, which keeps them out of registers meanwhile.
static MlirValue value_of(term_emitter *self, const term *t) {
  if (t->kind == TERM_INPUT || TABLE_FIND(&self->put_away, t)) return self->load(self, t);
  if (TABLE_FIND(&self->unheld, t)) return ir_result(build_with_number(&self->e->at, OP_UNHELD, t->constant), 0);
  return t->kind == TERM_CONSTANT ? emit_term(self->e, t, NULL) : (MlirValue){TABLE_FIND(&self->values, t)};
}

static bool is_missing(const term_emitter *self, const term *t) { return !is_leaf(t) && !TABLE_FIND(&self->values, t); }

static const term *missing_operand(const term_emitter *self, const term *t) {
  for (int i = 0; i < term_infos[t->kind].arity; i++)
    if (is_missing(self, t->operands[i])) return t->operands[i];
  return NULL;
}

static const term *missing_in_batch(const term_emitter *self, const quotient_batch *batch) {
  if (is_missing(self, batch->reciprocal)) return batch->reciprocal;
  EACH (each, batch->divisions)
    if (missing_operand(self, *each)) return missing_operand(self, *each);
  return NULL;
}

static void emit_single(term_emitter *self, const term *t) {
  MlirValue operands[3] = {0};
  for (int i = 0; i < term_infos[t->kind].arity; i++) operands[i] = value_of(self, t->operands[i]);
  const MlirValue value = emit_term(self->e, t, operands);
  *TABLE_SLOT(&self->values, t) = (void *)value.ptr;
}

static void emit_batch(term_emitter *self, const quotient_batch *batch) {
  const term_list divisions = batch->divisions;
  value_list operands = {0};
  PUSH(operands, value_of(self, divisions.items[0]->operands[1]));
  PUSH(operands, value_of(self, batch->reciprocal));
  EACH (each, divisions) PUSH(operands, value_of(self, (*each)->operands[0]));
  const type_list reals = {ir_types_of(operands).items, divisions.count};
  const value_list quotients = ir_results(ir_build(&self->e->at, (op_spec){op_name(OP_QUOTIENTS), operands, reals}));
  for (int k = 0; k < divisions.count; k++)
    *TABLE_SLOT(&self->values, divisions.items[k]) = (void *)quotients.items[k].ptr;
}

MlirValue emit_terms_of(term_emitter *self, const term *root) {
  const MlirLocation outer = self->e->at.location;
  term_list path = {0};
  if (is_missing(self, root)) PUSH(path, root);
  while (path.count) {
    const term *top = path.items[path.count - 1];
    const quotient_batch *batch = TABLE_FIND(&self->batches, top);
    const term *pending = batch ? missing_in_batch(self, batch) : missing_operand(self, top);
    if (pending) {
      PUSH(path, pending);
      continue;
    }
    self->e->at.location = top->location.ptr ? top->location : outer;
    if (batch)
      emit_batch(self, batch);
    else
      emit_single(self, top);
    path.count--;
  }
  self->e->at.location = outer;
  return value_of(self, root);
}
