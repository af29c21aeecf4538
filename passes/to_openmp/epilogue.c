#include "to_openmp/epilogue.h"

#include "analysis/parameters.h"
#include "to_openmp/inputs.h"

struct epilogue {
  step *s;
  MlirValue sum, value; // the apply's result, and the one value of it that is at hand
  output_list outputs;
  map_inputs inputs;
  point_group whole_item;
  LIST(per_pack) results;
  bool *is_streamed; // [result]
  value_list results_in_pack;
};

MlirOperation epilogue_of(const step *s) {
  const op_list users = kind_of(s->op) == OP_APPLY ? ir_users(ir_result(s->op, 0)) : (op_list){0};
  if (s->part == ONE_PLANE || !users.count || !step_is_epilogue(users.items[0])) return (MlirOperation){0};
  MlirOperation next = mlirOperationGetNextInBlock(s->op);
  while (is_view(kind_of(next))) next = mlirOperationGetNextInBlock(next);
  return mlirOperationEqual(next, users.items[0]) ? next : (MlirOperation){0};
}

epilogue *open_epilogue(step *s) {
  const MlirOperation map = epilogue_of(s);
  if (!map.ptr) return NULL;
  epilogue *self = NEW(epilogue, 1);
  *self = (epilogue){s, ir_result(s->op, 0), .outputs = read_map(&(formula){0}, map, NULL)};
  self->inputs = open_inputs(s, ir_operands(map), all_terms(self->outputs), 0);
  self->is_streamed = NEW(bool, self->outputs.count);
  for (int r = 0; r < self->outputs.count; r++) {
    self->is_streamed[r] = is_streamed_result(ir_result(map, r));
    PUSH(self->results, emit_stored_result(s, ir_result(map, r)));
  }
  return self;
}

void enter_epilogue(epilogue *self, MlirValue pack) {
  step *s = self->s;
  self->whole_item = (point_group){emit_integer(s->e, 0), emit_integer(s->e, 0)};
  EACH (input, self->inputs.all) {
    enter_pack(s, input, pack);
    enter_group(s, input, &self->whole_item);
  }
  EACH (result, self->results) PUSH(self->results_in_pack, emit_pack_entry(s, *result, pack));
}

static MlirValue load_term(term_emitter *terms, const term *t) {
  const epilogue *self = terms->context;
  if (mlirValueEqual(t->field, self->sum)) return self->value;
  return load_input(self->s, find_input(&self->inputs, t->field), t->component);
}

// No result is stored until all are known, since one may take the place of an input.
void emit_epilogue(epilogue *self, MlirValue point, int vectors, MlirValue value) {
  emitter *e = self->s->e;
  const int components = components_of(self->sum), component = vectors % components;
  const MlirValue own_point = emit_add(e, point, emit_integer(e, vectors / components));
  EACH (input, self->inputs.all) enter_point(self->s, input, &self->whole_item, own_point);
  self->value = value;
  term_emitter terms = {e, load_term, self};
  value_list results = {0};
  EACH (output, self->outputs) PUSH(results, emit_terms_of(&terms, output->items[component]));
  for (int r = 0; r < results.count; r++) {
    const MlirValue at_point =
        emit_advance(e, self->results_in_pack.items[r], point, (int64_t)components * vector_bytes(&e->machine));
    const MlirOperation store = emit_store_vector(e, results.items[r], at_point, vectors);
    if (self->s->is_streaming && self->is_streamed[r]) ir_set(store, "nontemporal", ir_flag(true));
  }
}
