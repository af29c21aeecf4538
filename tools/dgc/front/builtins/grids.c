// The built-ins on grids. Their cells have positions and widths, and the spaces with a basis on them have faces.
#include <string.h>

#include "builtins/arithmetic.h"
#include "builtins/modal.h"
#include "emit/linearity.h"

static place modes_under(place at) { return (place){is_modal_place(at) ? at.space : at.space->over}; }

static tensor along_axes(const call *c, const space_info *grid, int component) {
  const tensor values = new_tensor(c->work, vector_shape(grid->coordinate_dim), (place){grid});
  for (int axis = 0; axis < grid->coordinate_dim; axis++)
    values.terms[axis] = emit_axis(emitter_of(c), grid, grid->factors.items[axis], component);
  return values;
}

static tensor field_argument(const call *c, int index, bool is_on_faces) {
  const tensor value = real_argument(c, index);
  if (has_grid_faces(value.place.space) && value.place.faces == is_on_faces) return value;
  fail(c->arguments[index].at,
       "'%s' needs a field %s a modal space or a quadrature on a grid, not %s; interp(..., %s) gives one", c->name,
       is_on_faces ? "on the faces of" : "on", describe_tensor(value), is_on_faces ? "faces(Q)" : "Q");
}

static object operator_object(const call *c, op_kind kind, tensor value, shape result, place onto) {
  return tensor_object(emit_operator(emitter_of(c), kind, &value, 1, result, onto));
}

// Geometry ------------------------------------------------------------------------------------------------------------

static const space_info *grid_argument(const call *c) {
  const place of = as_space(c->arguments[0], c->name);
  if (!of.space->is_on_grid) fail_needing(c->arguments[0], c->name, "a grid");
  return of.space->domain;
}

static object widths(const call *c) {
  return tensor_object(
      apply_infix(c->work, TOKEN_STAR, number_tensor(c->work, 2), along_axes(c, grid_argument(c), DG_AXIS_HALF_WIDTH)));
}

static object edge(const call *c) {
  const space_info *grid = grid_argument(c);
  formula *in = &emitter_of(c)->work->formula;
  const term *code = term_input(in, (MlirValue){TABLE_FIND(&c->work->edges, grid)}, 0);
  return tensor_object(
      scalar_tensor(c->work, term_binary(in, TERM_NOT_EQUAL, code, term_constant(in, 0)), (place){grid, true}));
}

static object coords(const call *c) {
  const place at = as_space(c->arguments[0], c->name);
  const tensor centres = along_axes(c, at.space->domain, DG_AXIS_CENTRE);
  if (!has_points(at)) return tensor_object(centres);
  if (!has_basis(at)) fail_needing(c->arguments[0], c->name, "a grid, or a quadrature on one");
  if (at.faces && !is_modal_place(at)) return tensor_object(emit_geometry(emitter_of(c), GEOMETRY_COORDS, at));
  const tensor offsets =
      apply_infix(c->work, TOKEN_STAR, along_axes(c, at.space->domain, DG_AXIS_HALF_WIDTH), modal_coords(c).tensor);
  return tensor_object(apply_infix(c->work, TOKEN_PLUS, centres, offsets));
}

// Between spaces ------------------------------------------------------------------------------------------------------

// Of a value that is the same all over each face, such as side(Z), or one that depends on edge(...).
static object project_per_face(const call *c, tensor value, place onto) {
  tensor one = number_tensor(c->work, 1);
  one.place = (place){onto.space->domain};
  return tensor_object(
      apply_infix(c->work, TOKEN_STAR, value, operator_object(c, OP_PROJECT, one, SCALAR, onto).tensor));
}

static object onto_faces(const call *c, tensor value, place onto) {
  const bool projects = strcmp(c->name, "project") == 0;
  const place from = value.place;
  if (projects && !is_modal_place(onto)) fail_needing(c->arguments[1], c->name, "a modal space, or its faces, here");
  if (is_modal_place(onto) && from.faces && broadcasts(from, onto) && !reads_modes(terms_of(value), onto))
    return project_per_face(c, value, onto);
  if (same_place(from, onto) || (!is_modal_place(onto) && broadcasts(from, onto)))
    return tensor_object((tensor){value.shape, onto, false, value.terms});
  if (!has_points(from) && !from.faces && broadcasts(from, onto))
    return operator_object(c, OP_PROJECT, (tensor){value.shape, {onto.space->domain}, false, value.terms}, value.shape,
                           onto);
  if (!has_basis(from) ||
      (from.space->domain != onto.space->domain && (from.faces || !is_factor(from.space, onto.space))))
    fail(c->at, "'%s' cannot go from %s to %s", c->name, place_spelling(from), place_spelling(onto));
  if (!is_modal_place(from) && !(projects && from.faces))
    fail(c->arguments[0].at, "'%s' needs a modal field here, not %s; project(...) gives one", c->name,
         describe_tensor(value));
  if (!projects && is_modal_place(onto) && !holds_modes_of(onto.space, from.space))
    fail(c->at, "%s does not hold every field on %s; project(..., %s) gives the nearest", place_spelling(onto),
         place_spelling(from), place_spelling(onto));
  return operator_object(c, is_modal_place(onto) ? OP_PROJECT : OP_INTERP, value, value.shape, onto);
}

static object transfer(const call *c) {
  const tensor value = real_argument(c, 0);
  const place onto = as_space(c->arguments[1], c->name);
  if (onto.faces && has_grid_faces(onto.space)) return onto_faces(c, value, onto);
  if (value.place.faces)
    fail(c->arguments[0].at, "'%s' cannot leave the faces; lift(...) carries a value from them into the cells",
         c->name);
  return modal_transfer(c);
}

static object trace(const call *c) {
  const tensor value = field_argument(c, 0, false);
  return onto_faces(c, value, (place){modes_under(value.place).space, true});
}

static object integral_over_faces(const call *c, tensor value, place onto) {
  const place cells = {value.place.space->domain};
  if (!is_uniform(onto) && !(is_per_item(onto) && broadcasts(onto, cells)))
    fail_needing(c->arguments[1], c->name, "the grid, or a factor of it, here");
  const tensor sums = operator_object(c, OP_INTEGRAL, value, value.shape, cells).tensor;
  return tensor_object(same_place(onto, cells) ? sums : emit_whole_reduction(emitter_of(c), REDUCE_SUM, sums, onto));
}

// Over the reference cell, times the half widths of the axes that go.
static object integral(const call *c) {
  operand arguments[] = {c->arguments[0], c->arguments[1]};
  tensor value = real_argument(c, 0);
  const place onto = is_given(arguments[1]) ? as_space(arguments[1], c->name) : UNIFORM;
  if (onto.faces) fail_needing(arguments[1], c->name, "a space in the cells here");
  if (value.place.faces) return integral_over_faces(c, field_argument(c, 0, true), onto);
  const space_info *from = value.place.space;
  const int first = has_grid_faces(from) && has_basis(onto) ? first_axis_in(onto.space, from) : -1;
  for (int axis = 0; has_grid_faces(from) && axis < from->basis.dim; axis++)
    if (first < 0 || axis < first || axis >= first + onto.space->basis.dim)
      value = apply_infix(c->work, TOKEN_STAR, value, row_of(along_axes(c, from->domain, DG_AXIS_HALF_WIDTH), axis));
  arguments[0].value = tensor_object(value);
  call weighted = *c;
  weighted.arguments = arguments;
  return modal_integral(&weighted);
}

// Derivatives ---------------------------------------------------------------------------------------------------------

static object on_faces(const call *c) {
  const tensor value = field_argument(c, 0, true);
  return operator_object(c, c->variant, value, value.shape,
                         c->variant == OP_LIFT ? modes_under(value.place) : value.place);
}

static object weak_div(const call *c) {
  const tensor flux = field_argument(c, 0, false);
  return operator_object(c, OP_WEAK_DIV, flux, without_direction(c, flux), modes_under(flux.place));
}

// On the faces of a space over the same modes as `beside`.
static tensor common_argument(const call *c, shape wanted, place beside) {
  const place given = real_argument(c, 1).place;
  const bool has_space = has_grid_faces(given.space) && modes_under(given).space == modes_under(beside).space;
  return fit_common(c, 1, wanted, (place){has_space ? given.space : beside.space, true});
}

static object grad(const call *c) {
  tensor operands[] = {field_argument(c, 0, false), {0}};
  const place at = operands[0].place;
  const bool has_common = is_given(c->arguments[1]);
  if (has_common && !is_modal_place(at))
    fail_needing(c->arguments[0], c->name, "a modal field, to go with its common values");
  if (has_common) operands[1] = common_argument(c, operands[0].shape, at);
  return tensor_object(emit_operator(emitter_of(c), OP_GRAD, operands, 1 + has_common,
                                     add_axis(c->work, operands[0].shape, at.space->basis.dim), at));
}

static object divergence(const call *c) {
  const tensor flux = field_argument(c, 0, false), result = new_tensor(c->work, without_direction(c, flux), flux.place);
  if (is_given(c->arguments[1])) {
    const tensor common = common_argument(c, result.shape, flux.place);
    const tensor lifted = operator_object(c, OP_LIFT, common, result.shape, modes_under(flux.place)).tensor;
    return tensor_object(apply_infix(c->work, TOKEN_MINUS, lifted, weak_div(c).tensor));
  }
  const int dim = flux.place.space->basis.dim;
  const tensor slopes = operator_object(c, OP_GRAD, flux, add_axis(c->work, flux.shape, dim), flux.place).tensor;
  for (int k = 0; k < size_of(flux.shape); k++) {
    const term *own = slopes.terms[k * dim + k % dim];
    result.terms[k / dim] = k % dim ? term_loose_sum(&c->work->formula, TERM_ADD, result.terms[k / dim], own) : own;
  }
  return tensor_object(result);
}

const builtin grid_builtins[] = {{"edge", edge, {"grid"}, 1}, {"widths", widths, {"grid"}, 1}, {0}};

static const builtin stand_ins[] = {{"coords", coords},
                                    {"interp", transfer},
                                    {"project", transfer},
                                    {"trace", trace},
                                    {"integral", integral},
                                    {"neighbor", on_faces, .variant = OP_NEIGHBOR},
                                    {"lift", on_faces, .variant = OP_LIFT},
                                    {"weak_div", weak_div},
                                    {"grad", grad},
                                    {"div", divergence}};

// Only a field with a basis, or with faces, needs a stand-in; `coords` needs one for a grid itself too.
const builtin *builtin_for(const builtin *usual, const operand *arguments, int count) {
  bool is_on_grid = false;
  for (const operand *each = arguments; !usual->data && each < arguments + count; each++) {
    const object_kind kind = each->value.kind;
    const place at = !is_given(*each)        ? UNIFORM
                     : kind == OBJECT_TENSOR ? each->value.tensor.place
                     : kind == OBJECT_SPACE  ? each->value.space
                                             : UNIFORM;
    is_on_grid |= at.space && at.space->is_on_grid && (has_basis(at) || at.faces || strcmp(usual->name, "coords") == 0);
  }
  for (int i = 0; is_on_grid && i < DG_COUNT(stand_ins); i++)
    if (strcmp(stand_ins[i].name, usual->name) == 0) return &stand_ins[i];
  return usual;
}
