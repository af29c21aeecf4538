#include "transforms/open_grids/patches.h"

#include <string.h>

#include "grids.h"

patch *polynomial_patch(term_array coefficients) { return COPY((patch){COPY(coefficients), .is_polynomial = true}); }
patch *patch_of_values(term_array values) { return COPY((patch){.values = COPY(values)}); }
patch *constant_patch(formula *in, scaled value) { return polynomial_patch(single_entry(in, value)); }

typedef term_array line_transform(formula *in, const term_array *given, int axis, int n);

static const term_array *axis_by_axis(formula *in, line_transform *transform, term_array array, patch_form form) {
  for (int axis = 0; axis < form.space->basis.dim; axis++)
    if (axis != form.normal) array = transform(in, &array, axis, form.space->axis_points);
  return COPY(array);
}

const term_array *coefficients_of(formula *in, patch *self, patch_form form) {
  return self->coefficients ? self->coefficients
                            : (self->coefficients = axis_by_axis(in, fit_along, *self->values, form));
}

const term_array *values_of(formula *in, patch *self, patch_form form) {
  return self->values ? self->values : (self->values = axis_by_axis(in, evaluate_along, *self->coefficients, form));
}

static int count_points(patch_form form) {
  return form.normal < 0 ? form.space->points : points_on_face(form.space, form.normal);
}

mode_list indices_of_form(patch_form form) {
  const space_info *space = form.space;
  if (is_modal(space)) return form.normal < 0 ? modes_of(space->basis) : modes_on_face(space->basis, form.normal);
  const mode_list indices = {NEW(exponents, count_points(form)), count_points(form)};
  for (int k = 0; k < indices.count; k++)
    for (int axis = 0, rest = k; axis < space->basis.dim; axis++)
      if (axis != form.normal) indices.items[k].along[axis] = rest % space->axis_points, rest /= space->axis_points;
  return indices;
}

patch *patch_on(formula *in, const term_array *coefficients, patch_form form) {
  term_array kept = {0};
  bool is_resolved = true;
  EACH (each, coefficients->entries) {
    if (!is_modal(form.space) || has_mode(form.space->basis, each->at)) add_to_entry(in, &kept, each->at, each->value);
    for (int axis = 0; axis < form.space->basis.dim; axis++)
      is_resolved &= each->at.along[axis] < form.space->axis_points;
  }
  return is_modal(form.space) || is_resolved ? polynomial_patch(kept)
                                             : patch_of_values(*axis_by_axis(in, evaluate_along, kept, form));
}

// Operations ----------------------------------------------------------------------------------------------------------

static bool is_uniform_over(const patch *self) {
  if (!self->is_polynomial) return false;
  EACH (each, self->coefficients->entries)
    if (each->value.of && memcmp(&each->at, &(exponents){0}, sizeof each->at) != 0) return false;
  return true;
}

static scaled constant_in(const patch *self) { return entry_at(self->coefficients, (exponents){0}); }

// Mode by mode. Bit i of `factors` says that operand i is a constant which acts on every mode.
static patch *on_coefficients(formula *in, const term *like, patch *const *operands, unsigned factors) {
  const int arity = term_infos[like->kind].arity;
  term_array result = {0};
  table done = {0};
  for (int source = 0; source < arity; source++) {
    if (factors >> source & 1) continue;
    EACH (each, operands[source]->coefficients->entries) {
      if (TABLE_FIND(&done, each->at)) continue;
      *TABLE_SLOT(&done, each->at) = &done;
      scaled given[3];
      for (int i = 0; i < arity; i++)
        given[i] = factors >> i & 1 ? constant_in(operands[i]) : entry_at(operands[i]->coefficients, each->at);
      add_to_entry(in, &result, each->at, scaled_operation(in, like, given));
    }
  }
  return polynomial_patch(result);
}

static patch *on_values(formula *in, const term *like, patch *const *operands, patch_form form) {
  term_array result = {0};
  EACH (at, indices_of_form(form)) {
    scaled given[3] = {0};
    for (int i = 0; i < term_infos[like->kind].arity; i++) given[i] = entry_at(values_of(in, operands[i], form), *at);
    add_to_entry(in, &result, *at, scaled_operation(in, like, given));
  }
  return patch_of_values(result);
}

// Only the modes of the basis are likely to be wanted. Each entry of the matrix is a multiply-add, and its own terms
// are mostly shared with others.
static int64_t cost_of_couplings(coupling_list couplings, modal_basis basis) {
  table entries = {0};
  int64_t terms = 0;
  EACH (each, couplings) {
    if (!has_mode(basis, each->result)) continue;
    int64_t key[2] = {each->field};
    memcpy(&key[1], &each->result, sizeof each->result);
    *TABLE_SLOT(&entries, key) = &entries;
    terms++;
  }
  return (int64_t)entries.count + terms / 4;
}

// NULL if it is cheaper at the points: there and back, axis by axis, takes about two operations for each axis.
static patch *multiply_polynomials(formula *in, const term_array *a, const term_array *b, patch_form form) {
  const term_array *weight = a->entries.count <= b->entries.count ? a : b, *field = weight == a ? b : a;
  const int64_t at_points = (int64_t)count_points(form) * (1 + 2 * form.space->basis.dim);
  const coupling_list couplings = couplings_of(weight, field, form.space->axis_points, 32 * at_points);
  if (!couplings.count || cost_of_couplings(couplings, form.space->basis) > at_points) return NULL;
  return polynomial_patch(multiply_coupled(in, weight, field, couplings));
}

// NULL unless the result is a polynomial too.
static patch *on_polynomials(formula *in, const term *like, patch *const *operands, patch_form form) {
  switch (like->kind) {
  case TERM_NEG:
  case TERM_ADD:
  case TERM_SUB: return on_coefficients(in, like, operands, 0);
  case TERM_SELECT: return is_uniform_over(operands[0]) ? on_coefficients(in, like, operands, 1) : NULL;
  case TERM_DIV: return is_uniform_over(operands[1]) ? on_coefficients(in, like, operands, 2) : NULL;
  case TERM_MUL:
    if (is_uniform_over(operands[0]) || is_uniform_over(operands[1]))
      return on_coefficients(in, like, operands, is_uniform_over(operands[0]) ? 1 : 2);
    return multiply_polynomials(in, operands[0]->coefficients, operands[1]->coefficients, form);
  case TERM_FMA:
    return patch_operation(in, &(term){TERM_ADD},
                           (patch *[]){patch_operation(in, &(term){TERM_MUL}, operands, form), operands[2]}, form);
  default: return NULL;
  }
}

static bool is_zero(const patch *self) { return is_uniform_over(self) && !constant_in(self).of; }

patch *patch_operation(formula *in, const term *like, patch *const *operands, patch_form form) {
  if (like->kind == TERM_SELECT && is_uniform_over(operands[0]) && constant_in(operands[0]).of->kind == TERM_CONSTANT)
    return operands[constant_in(operands[0]).of->constant != 0 ? 1 : 2];
  for (int i = 0; i < 2; i++) { // so that a face drops the other axes' parts, however they are held
    if (like->kind == TERM_MUL && is_zero(operands[i])) return operands[i];
    if (like->kind == TERM_ADD && is_zero(operands[i])) return operands[!i];
  }
  bool are_polynomials = true, are_uniform = true;
  scaled constants[3] = {0};
  for (int i = 0; i < term_infos[like->kind].arity; i++) {
    are_polynomials &= operands[i]->is_polynomial, are_uniform &= is_uniform_over(operands[i]);
    if (are_uniform) constants[i] = constant_in(operands[i]);
  }
  if (are_uniform) return constant_patch(in, scaled_operation(in, like, constants));
  patch *result = are_polynomials ? on_polynomials(in, like, operands, form) : NULL;
  return result ? result : on_values(in, like, operands, form);
}
