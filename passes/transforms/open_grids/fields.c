#include "transforms/open_grids/fields.h"

#include <math.h>

#include "term_cost.h"

int face_count_of(const cell_field *field) { return field->is_on_faces ? 2 * field->space->basis.dim : 1; }
patch **patch_of(const cell_field *field, int face, int component) {
  return &field->patches[face * field->components + component];
}
patch_form form_of_face(const cell_field *field, int face) {
  return (patch_form){field->space, field->is_on_faces ? face / 2 : -1};
}

cell_field new_cell_field(MlirOperation inside, MlirType type) {
  cell_field field = {find_space(inside, site_of_type(type).space), site_of_type(type).faces, components_of_type(type)};
  field.patches = NEW(patch *, (size_t)face_count_of(&field) * field.components);
  return field;
}

// Stored fields -------------------------------------------------------------------------------------------------------

// A stored mode is the coefficient of a polynomial whose square integrates to 1.
static double scale_of_stored(patch_form form) {
  return is_modal(form.space) ? pow(2, -0.5 * (form.space->basis.dim - (form.normal >= 0))) : 1;
}

static patch *on_whole_cell(stencil *self, patch *own, patch_form form) {
  const int first = first_axis_of_factor(form.space, self->grid);
  term_array whole = {0};
  EACH (each, coefficients_of(&self->terms, own, form)->entries) {
    exponents at = {0};
    for (int axis = 0; axis < form.space->basis.dim; axis++) at.along[first + axis] = each->at.along[axis];
    add_to_entry(&self->terms, &whole, at, each->value);
  }
  return polynomial_patch(whole);
}

cell_field load_field(stencil *self, MlirValue stored) {
  const cell_field field = new_cell_field(mlirBlockGetParentOperation(self->at.block), mlirValueGetType(stored));
  for (int face = 0, first = 0; face < face_count_of(&field); face++) {
    const patch_form form = form_of_face(&field, face);
    const mode_list indices = is_domain(field.space) ? (mode_list){NEW(exponents, 1), 1} : indices_of_form(form);
    for (int c = 0; c < field.components; c++) {
      term_array own = {0};
      for (int k = 0; k < indices.count && !is_too_long(&self->terms); k++)
        add_to_entry(&self->terms, &own, indices.items[k],
                     (scaled){scale_of_stored(form), real_term(self, stored, (first + k) * field.components + c)});
      patch *made = field.space->axis_points ? patch_of_values(own) : polynomial_patch(own);
      *patch_of(&field, face, c) = field.space->domain == self->grid ? made : on_whole_cell(self, made, form);
    }
    first += (int)indices.count;
  }
  return field;
}

patch *scaled_as_stored(formula *in, patch *modes, patch_form form) {
  const double scale = scale_of_stored(form);
  term_array own = {0};
  EACH (each, coefficients_of(in, modes, form)->entries)
    add_to_entry(in, &own, each->at, times(scale, as_scaled(in, applied(in, times(1 / scale, each->value)))));
  return polynomial_patch(own);
}

term_list reals_of_field(stencil *self, const cell_field *field) {
  formula *in = &self->terms;
  term_list reals = {0};
  for (int face = 0; face < face_count_of(field); face++) {
    const patch_form form = form_of_face(field, face);
    EACH (at, indices_of_form(form))
      for (int c = 0; c < field->components && !is_too_long(in); c++) {
        const term_array *own =
            (is_modal(field->space) ? coefficients_of : values_of)(in, *patch_of(field, face, c), form);
        PUSH(reals, applied(in, times(1 / scale_of_stored(form), entry_at(own, *at))));
      }
  }
  return reals;
}

// Operators -----------------------------------------------------------------------------------------------------------

static const term_array *polynomial_of(stencil *self, const cell_field *field, int face, int component) {
  return coefficients_of(&self->terms, *patch_of(field, face, component), form_of_face(field, face));
}

static scaled over_half_width(stencil *self, scaled value, int axis) {
  return scaled_product(&self->terms, value, (scaled){1, axis_term(self, axis, DG_AXIS_INVERSE_HALF_WIDTH)});
}

void transfer_field(stencil *self, const cell_field *given, const cell_field *result) {
  for (int face = 0; face < face_count_of(result); face++)
    for (int c = 0; c < result->components; c++) {
      term_array own = *polynomial_of(self, given, given->is_on_faces ? face : 0, c);
      if (result->is_on_faces && !given->is_on_faces) own = trace_along(&self->terms, &own, face / 2, face % 2);
      *patch_of(result, face, c) = patch_on(&self->terms, &own, form_of_face(result, face));
    }
}

static term_array across_face(stencil *self, const term_array *own, const term_array *opposite, int face) {
  const term *is_edge = edge_term(self, face / 2, face % 2);
  term_array other = {0};
  for (int side = 0; side < 2; side++)
    EACH (each, (side ? opposite : own)->entries) {
      if (entry_at(&other, each->at).of) continue;
      const scaled beyond = shifted(self, entry_at(opposite, each->at), face / 2, face % 2, false);
      add_to_entry(&self->terms, &other, each->at,
                   scaled_choice(&self->terms, is_edge, entry_at(own, each->at), beyond));
    }
  return other;
}

void neighbor_field(stencil *self, const cell_field *given, const cell_field *result) {
  formula *in = &self->terms;
  for (int face = 0; face < face_count_of(result); face++)
    for (int c = 0; c < result->components; c++) {
      patch *own = *patch_of(given, face, c), *opposite = *patch_of(given, face ^ 1, c);
      const patch_form form = form_of_face(given, face);
      *patch_of(result, face, c) =
          own->is_polynomial && opposite->is_polynomial
              ? polynomial_patch(across_face(self, own->coefficients, opposite->coefficients, face))
              : patch_of_values(across_face(self, values_of(in, own, form), values_of(in, opposite, form), face));
    }
}

void differentiate_field(stencil *self, const cell_field *given, const cell_field *result) {
  const int dim = given->space->basis.dim;
  for (int k = 0; k < result->components; k++) {
    const int axis = k % dim;
    term_array slope = {0};
    EACH (each, polynomial_of(self, given, 0, k / dim)->entries)
      for (exponents lower = each->at; lower.along[axis]--;)
        add_to_entry(&self->terms, &slope, lower,
                     times(derivative_entry(each->at.along[axis], lower.along[axis]), each->value));
    EACH (each, slope.entries) each->value = over_half_width(self, each->value, axis);
    *patch_of(result, 0, k) = polynomial_patch(slope);
  }
}

term_list integrals_over_faces(stencil *self, const cell_field *given) {
  formula *in = &self->terms;
  term_list integrals = {0};
  for (int c = 0; c < given->components; c++) {
    scaled sum = {0};
    for (int face = 0; face < face_count_of(given); face++) {
      scaled part = entry_at(polynomial_of(self, given, face, c), (exponents){0});
      for (int axis = 0; axis < given->space->basis.dim; axis++)
        if (axis != face / 2) part = scaled_product(in, part, (scaled){2, axis_term(self, axis, DG_AXIS_HALF_WIDTH)});
      sum = scaled_sum(in, sum, part);
    }
    PUSH(integrals, applied(in, sum));
  }
  return integrals;
}

void add_weak_part(stencil *self, term_array *sum, modal_basis basis, const term_array *flux, int axis, double sign) {
  EACH (mode, modes_of(basis))
    for (exponents lower = *mode; lower.along[axis]--;) {
      const double entry = sign * derivative_entry(mode->along[axis], lower.along[axis]);
      add_to_entry(&self->terms, sum, *mode, times(entry, over_half_width(self, entry_at(flux, lower), axis)));
    }
}

// Lifting -------------------------------------------------------------------------------------------------------------

typedef struct {
  formula *terms;
  const term *condition;
  bool holds;
} assumption;

static const term *assume(void *context, const term *old, const term *rebuilt) {
  const assumption *self = context;
  return old == self->condition ? term_truth(self->terms, self->holds) : rebuilt;
}

// A flux, for each of the face's modes: on an edge, and elsewhere.
typedef struct {
  const term *is_edge;
  const double *scales;
  term_list whole, on_edge, inside;
} face_flux;

static face_flux open_flux(stencil *self, const face_pair *faces, bool is_upper, mode_list modes) {
  formula *in = &self->terms;
  double *scales = NEW(double, modes.count);
  face_flux flux = {edge_term(self, faces->axis, is_upper), scales};
  EACH (mode, modes) {
    const scaled own = entry_at(faces->fluxes[is_upper], *mode);
    scales[flux.whole.count] = own.of ? own.scale : 0;
    PUSH(flux.whole, applied(in, (scaled){1, own.of}));
  }
  flux.on_edge = rewrite_terms(in, flux.whole, assume, &(assumption){in, flux.is_edge, true});
  flux.inside = rewrite_terms(in, flux.whole, assume, &(assumption){in, flux.is_edge, false});
  return flux;
}

static scaled part_of(formula *in, const face_flux *flux, term_list terms, int m) {
  return times(flux->scales[m], as_scaled(in, terms.items[m]));
}

static term_list inside_terms(formula *in, const face_flux *flux) {
  term_list terms = {0};
  for (int m = 0; m < flux->inside.count; m++) PUSH(terms, applied(in, part_of(in, flux, flux->inside, m)));
  return terms;
}

// Where an edge has a simple flux of its own, one choice at the end spares those at each of the neighbour's values.
static scaled *own_flux(formula *in, const face_flux *flux) {
  const bool is_simple = cost_of_terms(flux->on_edge).flops <= flux->whole.count;
  scaled *own = NEW(scaled, flux->whole.count);
  for (int m = 0; m < flux->whole.count; m++)
    own[m] = is_simple ? scaled_choice(in, flux->is_edge, part_of(in, flux, flux->on_edge, m),
                                       part_of(in, flux, flux->inside, m))
                       : part_of(in, flux, flux->whole, m);
  return own;
}

// The cell below has worked out the lower flux, unless that is on an edge.
static void take_from_below(stencil *self, int axis, const face_flux *flux, const scaled *upper, scaled *lower) {
  formula *in = &self->terms;
  for (int m = 0; m < flux->whole.count; m++) {
    const scaled below = times(-1, shifted(self, upper[m], axis, false, true));
    const scaled on_edge = part_of(in, flux, flux->on_edge, m);
    lower[m] = scaled_choice(in, term_unary(in, TERM_NOT, flux->is_edge), below, on_edge);
  }
}

void add_lifted_part(stencil *self, term_array *sum, modal_basis basis, face_pair *faces) {
  formula *in = &self->terms;
  const int axis = faces->axis;
  const mode_list modes = modes_on_face(basis, axis);
  const face_flux sides[] = {open_flux(self, faces, false, modes), open_flux(self, faces, true, modes)};
  const term_list below = inside_terms(in, &sides[false]), above = inside_terms(in, &sides[true]);
  const bool is_opposite = (faces->may_share || faces->is_promised) && are_opposite(self, above, below, axis, false);
  faces->is_in_doubt = faces->is_promised && !is_opposite && !are_opposite(self, above, below, axis, true);
  faces->is_shared = faces->may_share && is_opposite && cost_of_terms(sides[true].inside).flops;
  scaled *lower = own_flux(in, &sides[false]), *upper = own_flux(in, &sides[true]);
  if (faces->is_shared) take_from_below(self, axis, &sides[false], upper, lower);
  for (int m = 0; m < modes.count; m++) {
    const scaled parts[] = {scaled_sum(in, upper[m], lower[m]), scaled_sum(in, upper[m], times(-1, lower[m]))};
    for (exponents mode = modes.items[m]; has_mode(basis, mode); mode.along[axis]++)
      add_to_entry(
          in, sum, mode,
          times(value_at_end(mode.along[axis], true) / 2, over_half_width(self, parts[mode.along[axis] % 2], axis)));
  }
}
