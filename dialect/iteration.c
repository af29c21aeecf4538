#include "iteration.h"

#include <assert.h>

#include "glue.h"

typedef struct {
  formula terms;
  table known;
} all_bodies;

static all_bodies *bodies(void) {
  static const char key[] = "the bodies of loops";
  void **known = TABLE_SLOT(ir_cache(), key);
  return *known ? *known : (*known = NEW(all_bodies, 1));
}

formula *formula_of_bodies(void) { return &bodies()->terms; }

const iteration *intern_iteration(iteration wanted) {
  int_list key = {0};
  PUSH(key, wanted.turns);
  PUSH(key, wanted.arguments);
  EACH (root, wanted.roots) PUSH(key, (*root)->id);
  void **known = table_slot(&bodies()->known, key.items, key.count * sizeof *key.items);
  return *known ? *known : (*known = COPY(wanted));
}

// Terms ---------------------------------------------------------------------------------------------------------------

const term *term_loop(formula *in, const iteration *loop, const term *entered, term_list arguments) {
  assert(arguments.count == loop->arguments && entered->is_truth);
  const term *all = arguments.items[0];
  for (int i = 1; i < arguments.count; i++)
    all = intern_term(in, (term){TERM_ARGUMENTS, .operands = {all, arguments.items[i]}});
  return intern_term(in, (term){TERM_LOOP, .operands = {entered, all}, .loop = loop});
}

const term *term_result(formula *in, const term *loop, int which) {
  return is_constant(loop->operands[0], 0)
             ? arguments_of_loop(loop).items[which]
             : intern_term(in, (term){TERM_RESULT, .operands = {loop}, .component = which});
}

term_list arguments_of_loop(const term *loop) {
  const term_list arguments = {NEW(const term *, loop->loop->arguments), loop->loop->arguments};
  const term *rest = loop->operands[1];
  for (int64_t i = arguments.count - 1; i > 0; i--, rest = rest->operands[0]) arguments.items[i] = rest->operands[1];
  arguments.items[0] = rest;
  return arguments;
}

typedef struct {
  formula *terms;
  term_list (*transform)(formula *in, term_list roots);
} transformation;

static const term *with_new_body(void *context, const term *old, const term *rebuilt) {
  const transformation *self = context;
  if (old->kind != TERM_LOOP) return rebuilt;
  iteration changed = *old->loop;
  changed.roots = self->transform(formula_of_bodies(), changed.roots);
  return term_loop(self->terms, intern_iteration(changed), rebuilt->operands[0], arguments_of_loop(rebuilt));
}

term_list transform_loops(formula *in, term_list roots, term_list (*transform)(formula *in, term_list roots)) {
  return rewrite_terms(in, roots, with_new_body, &(transformation){in, transform});
}

static void add_with_bodies(term_list *all, term_list roots) {
  EACH (each, terms_in_order(roots)) {
    PUSH(*all, *each);
    if ((*each)->kind == TERM_LOOP) add_with_bodies(all, (*each)->loop->roots);
  }
}

term_list terms_and_bodies(term_list roots) {
  term_list all = {0};
  add_with_bodies(&all, roots);
  return all;
}

// Ops -----------------------------------------------------------------------------------------------------------------

static int_list first_numbers(int count) {
  int_list numbers = {0};
  for (int i = 0; i < count; i++) PUSH(numbers, i);
  return numbers;
}

MlirOperation build_iterate(const builder *at, const term *loop, const table *value_of) {
  op_spec spec = {term_infos[TERM_LOOP].op, .attributes = {{"turns", ir_integer(loop->loop->turns)}}, .regions = 1};
  PUSH(spec.operands, (MlirValue){TABLE_FIND(value_of, loop->operands[0])});
  EACH (each, arguments_of_loop(loop)) PUSH(spec.operands, (MlirValue){TABLE_FIND(value_of, *each)});
  while (spec.results.count < carried_by(loop->loop)) PUSH(spec.results, ir_type("f64"));
  const MlirOperation op = ir_build(at, spec);
  write_body_of_variables(op, first_numbers(loop->loop->arguments), loop->loop->roots);
  return op;
}

void read_iterate(formula *into, MlirOperation op, table *term_of) {
  term_list operands = {0};
  EACH (each, ir_operands(op)) PUSH(operands, TABLE_FIND(term_of, *each));
  const int count = (int)operands.count - 1;
  const iteration *body = intern_iteration((iteration){
      ir_number(op, "turns"), count, read_body_of_variables(formula_of_bodies(), op, first_numbers(count))});
  const term *loop = term_loop(into, body, operands.items[0], (term_list){operands.items + 1, count});
  EACH (result, ir_results(op)) *TABLE_SLOT(term_of, *result) = (void *)term_result(into, loop, ir_position(*result));
}

static bool are_reals(value_list values, int first) {
  for (int i = first; i < values.count; i++)
    if (!mlirTypeIsAF64(mlirValueGetType(values.items[i]))) return false;
  return true;
}

// It is asked before MLIR has verified the op itself.
bool has_sound_body(MlirOperation iterate) {
  const MlirBlock body = mlirOperationGetNumRegions(iterate) == 1 ? ir_body(iterate) : (MlirBlock){0};
  const MlirOperation yield = body.ptr ? mlirBlockGetTerminator(body) : (MlirOperation){0};
  if (kind_of(yield) != OP_YIELD) return false;
  const value_list arguments = ir_arguments(body), yielded = ir_operands(yield);
  const int64_t carried = mlirOperationGetNumResults(iterate);
  if (!carried || carried > arguments.count || arguments.count != mlirOperationGetNumOperands(iterate) - 1 ||
      yielded.count != carried + 1 || !are_reals(arguments, 0) || !are_reals(yielded, 1) ||
      !mlirTypeEqual(mlirValueGetType(yielded.items[0]), ir_type("i1")))
    return false;
  EACH_OP (op, body)
    if (op.ptr != yield.ptr && !is_term_op(op)) return false;
  return true;
}
