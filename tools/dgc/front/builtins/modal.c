#include "builtins/modal.h"

#include <math.h>
#include <string.h>

#include "builtins/arithmetic.h"

// Spaces --------------------------------------------------------------------------------------------------------------

static object basis_object(workspace *work, modal_basis made, MlirLocation at) {
  const int64_t modes = modes_of(made).count;
  spend(work, 8 * modes);
  if (modes > MAX_MODES)
    fail(at, "%s has %lld modes, more than the limit of %d", basis_spelling(made), (long long)modes, MAX_MODES);
  return (object){OBJECT_BASIS, .basis = COPY(made)};
}

static object basis(const call *c) {
  const basis_part part = {as_integer_in(c->arguments[0], "the dimension of a basis", 1, MOST_MODAL_AXES),
                           as_integer_in(c->arguments[1], "the order of a basis", 1, HIGHEST_MODAL_ORDER), c->variant};
  return basis_object(c->work, extended_basis((modal_basis){0}, part), c->at);
}

object multiply_bases(workspace *work, operand a, operand b) {
  if (a.value.kind != b.value.kind) fail_needing(a.value.kind == OBJECT_BASIS ? b : a, "*", "another basis here");
  modal_basis made = *a.value.basis;
  if (made.dim + b.value.basis->dim > MOST_MODAL_AXES) fail(b.at, "a basis has at most %d axes", MOST_MODAL_AXES);
  for (int p = 0; p < b.value.basis->part_count; p++) made = extended_basis(made, b.value.basis->parts[p]);
  return basis_object(work, made, a.at);
}

static object modal(const call *c) {
  const place over = as_space(c->arguments[0], c->name);
  if (over.space->kind != SPACE_SET) fail_needing(c->arguments[0], c->name, "a set");
  if (c->arguments[1].value.kind != OBJECT_BASIS)
    fail_needing(c->arguments[1], c->name, "serendipity(dim, order) or tensor(dim, order)");
  const modal_basis made = *c->arguments[1].value.basis;
  if (over.space->is_on_grid && made.dim != over.space->coordinate_dim)
    fail(c->arguments[1].at, "this basis has %s, but the grid %s has %d", counted(made.dim, "dimension"),
         over.space->name, over.space->coordinate_dim);
  return recipe_object((space_info){SPACE_MODAL, over.space, .basis = made});
}

object modal_quadrature(const call *c) {
  const space_info *over = c->arguments[0].value.space.space;
  const int degree = as_integer_in(c->arguments[1], "the degree", 0, MAX_DEGREE), side = degree / 2 + 1;
  const double points = pow(side, over->basis.dim);
  if (points > MAX_POINTS)
    fail(c->arguments[1].at, "degree %d in %d dimensions takes %.0f points, more than the limit of %d", degree,
         over->basis.dim, points, MAX_POINTS);
  return recipe_object((space_info){SPACE_QUADRATURE, over, .recipe.degree = degree});
}

// Between spaces ------------------------------------------------------------------------------------------------------

// Fails unless the axes of `part` are among those of `whole`.
static void require_axes(const call *c, place part, place whole) {
  const space_info *own = part.space, *all = whole.space;
  const char *a = place_spelling(part), *b = place_spelling(whole);
  if (!has_basis(whole) || (has_points(part) && !has_basis(part)))
    fail(c->at, "'%s' cannot relate %s to %s, since %s has no modal basis", c->name, a, b, has_basis(whole) ? a : b);
  if (own->domain != all->domain && !is_factor(own, all))
    fail(c->at, "'%s' needs %s to be on %s or on a factor of it, but it is on %s%s", c->name, a, all->domain->name,
         own->domain->name, is_factor(all, own) ? "; integral(...) goes from a product to a factor" : "");
  if (first_axis_in(own, all) < 0 && place_of_factor(own, all) == MIDDLE_FACTOR)
    fail(c->at, "'%s' cannot tell which axes of %s are those of %s, since %s is neither first nor last in %s", c->name,
         b, a, own->domain->name, all->domain->name);
  if (first_axis_in(own, all) < 0)
    fail(c->at, "'%s' cannot relate %s, in %s, to %s, in %d", c->name, a, counted(own->basis.dim, "dimension"), b,
         all->basis.dim);
  if (own->axis_points && all->axis_points && own->axis_points != all->axis_points)
    fail(c->at, "'%s' cannot go between %s and %s, which have different points; project(...) leaves a quadrature",
         c->name, a, b);
}

bool involves_basis(const call *c) {
  const object first = c->arguments[0].value, second = c->arguments[1].value;
  return (first.kind == OBJECT_TENSOR && has_basis(first.tensor.place)) ||
         (second.kind == OBJECT_SPACE && has_basis(second.space));
}

bool holds_modes_of(const space_info *whole, const space_info *part) {
  const int first = DG_MAX(first_axis_in(part, whole), 0);
  EACH (mode, modes_of(part->basis)) {
    exponents moved = {0};
    for (int axis = 0; axis < part->basis.dim && first + axis < MOST_MODAL_AXES; axis++)
      moved.along[first + axis] = mode->along[axis];
    if (!has_mode(whole->basis, moved)) return false;
  }
  return true;
}

static tensor carried_to(const call *c, tensor value, place onto) {
  if (same_place(value.place, onto)) return value;
  if (!is_modal_place(onto) && broadcasts(value.place, onto)) return (tensor){value.shape, onto, false, value.terms};
  if (is_uniform(value.place)) value.place = (place){onto.space->domain};
  require_axes(c, value.place, onto);
  return emit_operator(emitter_of(c), is_modal_place(onto) ? OP_PROJECT : OP_INTERP, &value, 1, value.shape, onto);
}

object modal_transfer(const call *c) {
  const tensor value = real_argument(c, 0);
  const place onto = as_space(c->arguments[1], c->name);
  const bool projects = strcmp(c->name, "project") == 0;
  if (projects ? !is_modal_place(onto) : !has_basis(onto))
    fail_needing(c->arguments[1], c->name,
                 projects ? "a modal space here" : "a modal space or a quadrature over one here");
  if (!projects && is_modal_place(onto) && has_basis(value.place) &&
      !(is_modal_place(value.place) && holds_modes_of(onto.space, value.place.space)))
    fail(c->at, "%s does not hold every field on %s; project(..., %s) gives the nearest", onto.space->name,
         value.place.space->name, onto.space->name);
  return tensor_object(carried_to(c, value, onto));
}

object modal_integral(const call *c) {
  const tensor value = real_argument(c, 0);
  if (!has_basis(value.place))
    fail(c->arguments[0].at,
         "'%s' needs a modal field or one at the points of a quadrature, not %s; say where it is "
         "with interp(...)",
         c->name, describe_tensor(value));
  const place onto = is_given(c->arguments[1]) ? as_space(c->arguments[1], c->name) : UNIFORM;
  if (!is_uniform(onto)) require_axes(c, onto, value.place);
  if (same_place(value.place, onto)) return tensor_object(value);
  return tensor_object(emit_operator(emitter_of(c), OP_INTEGRAL, &value, 1, value.shape, onto));
}

object modal_coords(const call *c) {
  const place at = c->arguments[0].value.space;
  if (is_modal_place(at))
    fail(c->arguments[0].at, "%s has modes, not points; take the coordinates of a quadrature over it", at.space->name);
  return tensor_object(emit_operator(emitter_of(c), OP_COORDS, NULL, 0, vector_shape(at.space->basis.dim), at));
}

// Weak products -------------------------------------------------------------------------------------------------------

static tensor modal_argument(const call *c, int index) {
  const tensor value = real_argument(c, index);
  if (has_points(value.place) && !is_modal_place(value.place))
    fail(c->arguments[index].at, "'%s' needs a modal field, not %s; values at points multiply with '*'", c->name,
         describe_tensor(value));
  if (value.place.faces)
    fail(c->arguments[index].at, "'%s' needs a field in the cells, not %s; on faces, multiply at a rule's points",
         c->name, describe_tensor(value));
  return value;
}

static bool is_on_factor_of(tensor a, tensor b) {
  return has_points(a.place) && is_factor(a.place.space, b.place.space);
}

static object weak_operator(const call *c) {
  const bool divides = c->variant == OP_WEAK_QUOTIENT;
  tensor field = modal_argument(c, !divides), weight = modal_argument(c, divides);
  if (!has_points(weight.place) || (!divides && !has_points(field.place)))
    return tensor_object(apply_infix(c->work, divides ? TOKEN_SLASH : TOKEN_STAR, field, weight));
  if (field.shape.rank && weight.shape.rank && !same_shape(field.shape, weight.shape))
    fail(c->at, "'%s' needs equal shapes or a scalar, but has %s and %s", c->name, describe_tensor(real_argument(c, 0)),
         describe_tensor(real_argument(c, 1)));
  const shape result = field.shape.rank ? field.shape : weight.shape;
  if (divides && (!has_points(field.place) || is_on_factor_of(field, weight)))
    field = carried_to(c, field, weight.place);
  const bool swaps = is_on_factor_of(field, weight);
  const tensor operands[] = {swaps ? weight : field, swaps ? field : weight};
  require_axes(c, operands[1].place, operands[0].place);
  return tensor_object(emit_operator(emitter_of(c), c->variant, operands, 2, result, operands[0].place));
}

const builtin modal_builtins[] = {
    {"serendipity", basis, {"dim", "order"}, 2, false},
    {"tensor", basis, {"dim", "order"}, 2, true},
    {"modal", modal, {"set", "basis"}, 2, 0},
    {"weak_product", weak_operator, {"a", "f"}, 2, OP_WEAK_PRODUCT},
    {"weak_quotient", weak_operator, {"f", "a"}, 2, OP_WEAK_QUOTIENT},
    {0},
};
