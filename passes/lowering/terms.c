// Formulas, emitted depth first.
#include "lowering/emit.h"

// Leaves are fetched just before each use, which keeps them out of registers meanwhile.
static MlirValue value_of(term_emitter *self, const term *t) {
  if (t->kind == TERM_INPUT || TABLE_FIND(&self->put_away, t)) return self->load(self, t);
  if (TABLE_FIND(&self->unheld, t)) return emit_constant_in_memory(self->e, t->constant);
  return t->kind == TERM_CONSTANT ? emit_term(self->e, t, NULL) : (MlirValue){TABLE_FIND(&self->values, t)};
}

MlirValue emit_terms_of(term_emitter *self, const term *root) {
  const MlirLocation outer = self->e->at.location;
  term_list path = {0};
  if (!is_leaf(root) && !TABLE_FIND(&self->values, root)) PUSH(path, root);
  while (path.count) {
    const term *top = path.items[path.count - 1], *pending = NULL;
    const int arity = term_infos[top->kind].arity;
    for (int i = arity - 1; i >= 0; i--)
      if (!is_leaf(top->operands[i]) && !TABLE_FIND(&self->values, top->operands[i])) pending = top->operands[i];
    if (pending) {
      PUSH(path, pending);
      continue;
    }
    self->e->at.location = top->location.ptr ? top->location : outer;
    MlirValue operands[3] = {0};
    for (int i = 0; i < arity; i++) operands[i] = value_of(self, top->operands[i]);
    const MlirValue value = emit_term(self->e, top, operands);
    *TABLE_SLOT(&self->values, top) = (void *)value.ptr;
    path.count--;
  }
  self->e->at.location = outer;
  return value_of(self, root);
}
