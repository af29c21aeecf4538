// `split_div` and `subcell_div`. The user's flux is run once on variables, and becomes the body of a dg.pairs.
#include "builtins/arithmetic.h"
#include "builtins/builtins.h"
#include "pairs.h"

enum { FLUX, STATES, COMMON };

static tensor states_argument(const call *c) {
  const tensor states = nodal_argument_beside(c, STATES, COMMON);
  const space_info *space = states.place.space;
  if (space->shapes & ~(1U << DG_LINE | 1U << DG_QUAD | 1U << DG_HEX))
    fail(c->arguments[STATES].at, "'%s' needs a mesh of only lines, quads or hexes, and %s has other shapes", c->name,
         space->domain->name);
  if (!has_lobatto_lines(space))
    fail(c->arguments[STATES].at, "'%s' needs Lobatto points; declare %s as nodal(%s, %d, lobatto)", c->name,
         flat_of(space)->name, space->domain->name, DG_MAX(space->recipe.order, 1));
  return states;
}

static tensor variables_like(const call *c, shape of, place at, pair_role role) {
  const tensor value = new_tensor(c->work, of, at);
  for (int i = 0; i < size_of(of); i++) value.terms[i] = pair_variable(&c->work->formula, role, i);
  return value;
}

static tensor length_of(const call *c, tensor vector) {
  const tensor square = matrix_product(c->work, c->name, vector, vector);
  return elementwise(c->work, c->name, single_term, TERM_SQRT, &square, 1);
}

// What the first point receives. A subcell's flux is given a unit normal, and scaled by the length.
static tensor evaluate_flux(const call *c, tensor states) {
  const operand function = c->arguments[FLUX];
  if (function.value.kind != OBJECT_FUNCTION || function.value.function.definition->formals.count != 3)
    fail_needing(function, c->name, "a function of (a, b, n): two states and a direction");
  tensor direction = variables_like(c, vector_shape(states.place.space->coordinate_dim), states.place, OF_DIRECTION);
  const tensor length = c->variant == ADJACENT_PAIRS ? length_of(c, direction) : number_tensor(c->work, 1);
  direction =
      apply_infix(c->work, TOKEN_STAR, direction, apply_infix(c->work, TOKEN_SLASH, number_tensor(c->work, 1), length));
  const operand arguments[] = {{tensor_object(variables_like(c, states.shape, states.place, OF_FIRST)), c->at},
                               {tensor_object(variables_like(c, states.shape, states.place, OF_SECOND)), c->at},
                               {tensor_object(direction), c->at}};
  const object result = c->call_pointwise(c, function.value, arguments);
  c->work->formula.location = c->at;
  const tensor flux = as_reals((operand){result, function.at}, c->name);
  if (!broadcasts(flux.place, states.place))
    fail(function.at, "the flux of '%s' must be on %s, but this gives %s", c->name, place_spelling(states.place),
         describe_tensor(flux));
  check_field_shape(flux.shape, function.at);
  return apply_infix(c->work, TOKEN_STAR, flux, length);
}

// What the flux reads of the kernel
// ------------------------------------------------------------------------------------

typedef struct {
  const call *request;
  place states;
  term_list given;
} capture;

static const term *capture_input(void *context, const term *old, const term *rebuilt) {
  capture *self = context;
  const call *c = self->request;
  if (old->kind != TERM_INPUT || !old->field.ptr) return rebuilt;
  if (site_of(old->field).space && site_of(old->field).space != self->states.space->domain->name)
    fail(c->arguments[FLUX].at,
         "this flux reads a field on %s, but a pair has two points; add that field to the states that '%s' is given",
         site_spelling(site_of(old->field)), c->name);
  PUSH(self->given, old);
  return pair_variable(&c->work->formula, OF_ITEM, (int)self->given.count - 1);
}

static tensor emit_pairs(const call *c, tensor states, tensor flux) {
  emitter *out = emitter_of(c);
  formula *in = &c->work->formula;
  capture captured = {c, states.place};
  pairs op = {c->variant, emit_field(out, states), emit_geometry(out, GEOMETRY_METRIC, states.place).terms[0]->field};
  const term_list first = rewrite_terms(in, terms_of(flux), capture_input, &captured);
  op.fluxes =
      all_terms(LIST_OF(output_list, term_list, first, mirror_terms(in, first, true, c->variant == ADJACENT_PAIRS)));
  if (captured.given.count)
    op.given = emit_field(
        out,
        (tensor){vector_shape((int)captured.given.count), {states.place.space->domain}, .terms = captured.given.items});
  const builder at = next_op(out);
  return field_tensor(c->work, build_pairs(&at, &op), flux.shape, states.place);
}

static bool is_zero(tensor value) {
  for (int i = 0; i < size_of(value.shape); i++)
    if (!is_constant(value.terms[i], 0)) return false;
  return true;
}

static object two_point_div(const call *c) {
  emitter *out = emitter_of(c);
  const tensor states = states_argument(c), flux = evaluate_flux(c, states);
  const tensor common = fit_common(c, COMMON, flux.shape, (place){states.place.space, true});
  const tensor metric = emit_geometry(out, GEOMETRY_METRIC, states.place);
  const tensor inside =
      apply_infix(c->work, TOKEN_STAR, emit_pairs(c, states, flux), row_of(metric, size_of(metric.shape) - 1));
  if (is_zero(common)) return tensor_object(inside);
  return tensor_object(
      apply_infix(c->work, TOKEN_PLUS, inside, emit_operator(out, OP_LIFT, &common, 1, flux.shape, states.place)));
}

const builtin two_point_builtins[] = {{"split_div", two_point_div, {"f", "q", "common"}, 3, ALL_PAIRS},
                                      {"subcell_div", two_point_div, {"f", "q", "common"}, 3, ADJACENT_PAIRS},
                                      {0}};
