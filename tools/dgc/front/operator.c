// The user's own linear operators: declaring them, and applying them.
#include <math.h>
#include <string.h>

#include "builtins/builtins.h"
#include "matrices.h"
#include "program.h"

typedef struct {
  place from, onto;
  const char *matrix;
} own_operator;

typedef LIST(dg_matrix) factor_list; // fastest first

static object apply_operator(const call *c) {
  const own_operator *own = c->data;
  tensor value = real_argument(c, 0);
  const space_info *stack =
      is_stacked(value.place) && value.place.space->domain == own->from.space->domain ? value.place.space : NULL;
  if (own->from.space->levels || own->onto.space->levels) stack = NULL;
  const place from = {stacked_like(own->from.space, stack)}, onto = {stacked_like(own->onto.space, stack)};
  if (!broadcasts(value.place, from))
    fail(c->arguments[0].at, "'%s' needs a value on %s, not %s", c->name, place_spelling(own->from),
         describe_tensor(value));
  value.place = from;
  const MlirValue input = emit_field(emitter_of(c), value);
  const void *const asked[] = {own, input.ptr};
  MlirValue result = {TABLE_FIND(&c->out->results, asked)};
  if (!result.ptr) {
    const builder at = next_op(c->out);
    result = build_own_operator(&at, c->name, own->matrix, input, site_at(onto));
    *TABLE_SLOT(&c->out->results, asked) = (void *)result.ptr;
  }
  return tensor_object(field_tensor(c->work, result, value.shape, onto));
}

static bool is_call_of(evaluator *e, const expression *node, const char *builtin_name) {
  if (node->kind != EXPRESSION_CALL || node->call.callee->kind != EXPRESSION_NAME) return false;
  EACH (argument, node->call.arguments)
    if (argument->label.name) return false;
  const object callee = evaluate(e, node->call.callee).value;
  return callee.kind == OBJECT_BUILTIN && strcmp(callee.builtin->name, builtin_name) == 0;
}

static dg_matrix evaluate_matrix(evaluator *e, const expression *node, bool may_be_vector) {
  const operand given = evaluate(e, node);
  tensor value = as_reals(given, "operator");
  if (may_be_vector && value.shape.rank == 1) value.shape = matrix_shape(1, value.shape.extents[0]);
  if (value.shape.rank != 2 || !size_of(value.shape)) fail_needing(given, "operator", "a matrix");
  const dg_matrix matrix = known_matrix(value);
  for (int i = 0; i < size_of(value.shape); i++)
    if (!isfinite(matrix.entries[i]))
      fail(node->at, "an operator's entries must be finite, but entry [%d, %d] is %g", i / matrix.columns,
           i % matrix.columns, isnan(matrix.entries[i]) ? NAN : matrix.entries[i]);
  return matrix;
}

// The arguments of `kron`, even under `transpose`, are kept apart, so their product may be larger than any tensor. A
// `transpose` inside a `kron` is evaluated whole, and fit_factors multiplies out the factors that a block cannot hold.
static factor_list evaluate_factors(evaluator *e, const expression *node, bool is_in_kron) {
  factor_list factors = {0};
  if (is_call_of(e, node, "kron") && node->call.arguments.count) {
    for (int64_t i = node->call.arguments.count - 1; i >= 0; i--) {
      EACH (factor, evaluate_factors(e, node->call.arguments.items[i].value, true)) PUSH(factors, *factor);
    }
  } else if (!is_in_kron && is_call_of(e, node, "transpose") && node->call.arguments.count == 1) {
    factors = evaluate_factors(e, node->call.arguments.items[0].value, false);
    EACH (factor, factors) *factor = dg_transpose(&compiler_arena, *factor);
  } else {
    PUSH(factors, evaluate_matrix(e, node, is_in_kron));
  }
  return factors;
}

static place evaluate_end(evaluator *e, const expression *node) {
  const operand given = evaluate(e, node);
  const place at = as_space(given, "operator");
  if (at.faces) fail(node->at, "an operator cannot be on %s, whose points have no promised order", place_spelling(at));
  if (is_stacked(at))
    fail(node->at, "an operator on %s acts on each level of %s; to go along the columns, write a loop over the levels",
         at.space->over->name, at.space->name);
  if (__builtin_popcount(at.space->shapes) > 1)
    fail(node->at, "an operator needs elements of a single shape, but %s has several", at.space->domain->name);
  return at;
}

static dg_block fit_factors(const program *whole, const declaration *node, const own_operator *own,
                            factor_list factors) {
  const MlirOperation module = mlirModuleGetOperation(whole->module);
  const int rows = most_points(module, site_at(own->onto)), columns = most_points(module, site_at(own->from));
  double given_rows = 1, given_columns = 1;
  EACH (factor, factors) given_rows *= factor->rows, given_columns *= factor->columns;
  if (given_rows != rows || given_columns != columns)
    fail(node->value->at, "'%s' goes from %s on %s to %d on %s, so its matrix must be %d by %d, not %.0f by %.0f%s",
         node->declared.name, counted(columns, "point"), own->from.space->name, rows, own->onto.space->name, rows,
         columns, given_rows, given_columns, given_rows == columns && given_columns == rows ? "; transpose it" : "");
  dg_block block = {0};
  EACH (factor, factors) {
    if (block.factor_count < DG_MAX_BLOCK_FACTORS) {
      block.factors[block.factor_count++] = *factor;
      continue;
    }
    dg_matrix *last = &block.factors[DG_MAX_BLOCK_FACTORS - 1];
    if ((double)last->rows * last->columns * factor->rows * factor->columns > MAX_ENTRIES)
      fail(node->value->at, "this matrix has too many factors; an operator keeps %d apart", DG_MAX_BLOCK_FACTORS);
    *last = dg_kronecker(&compiler_arena, *factor, *last);
  }
  return block;
}

object evaluate_operator(program *whole, scope *names, const declaration *node) {
  evaluator e = evaluator_in(whole, names);
  own_operator *own = NEW(own_operator, 1);
  own->from = evaluate_end(&e, node->from);
  own->onto = evaluate_end(&e, node->onto);
  const space_info *domain = own->from.space->domain;
  if (own->onto.space->domain != domain)
    fail(node->onto->at, "an operator stays within an item, but %s is on %s and %s on %s", own->from.space->name,
         domain->name, own->onto.space->name, own->onto.space->domain->name);

  dg_block block = fit_factors(whole, node, own, evaluate_factors(&e, node->value, false));
  const MlirOperation module = mlirModuleGetOperation(whole->module);
  matrix_table matrix = {0};
  matrix.of_shape[__builtin_ctz(domain->shapes)] = (dg_operator){.block_count = 1, .blocks = &block};
  own->matrix = declare_matrix(module, format("%s.matrix", node->declared.name), &matrix);
  if (own->from.space->nodal || own->onto.space->nodal) mesh_keep_orientations(domain);

  builtin *function = COPY((builtin){node->declared.name, apply_operator, {"u"}, 1, .data = own});
  return (object){OBJECT_OPERATOR, .builtin = function};
}
