#include "transforms/expand_operators/nodal_operators.h"

#include <assert.h>

#include "editing.h"
#include "element/basis.h"
#include "element/operators.h"
#include "matrices.h"
#include "stacks.h"
#include "support/text.h"

typedef struct {
  MlirOperation op;
  builder at;
  formula terms;
  MlirValue input;
  site from, to;
  int element_dim, coordinate_dim;
  int components; // of the result
} expander;

// Matrices ------------------------------------------------------------------------------------------------------------

typedef enum {
  INTERPOLATION,
  TRACE,
  PROJECTION,
  WEAK_DERIVATIVE,
  MINUS_WEAK_DERIVATIVE,
  DERIVATIVE,
  LIFT,
  WEIGHTS
} matrix_kind;

static const char *const matrix_names[] = {"interp",     "trace",      "project", "weak",
                                           "minus_weak", "derivative", "lift",    "weights"};

static dg_operator reference_operator(matrix_kind kind, const dg_reference *from, const dg_reference *to, bool faces,
                                      int axis) {
  dg_arena *arena = &compiler_arena;
  switch (kind) {
  case INTERPOLATION: return dg_interpolation(arena, from, to);
  case TRACE: return dg_trace(arena, from, to);
  case PROJECTION: return dg_projection(arena, from, to);
  case WEAK_DERIVATIVE: return dg_weak_derivative(arena, from, to, axis);
  case MINUS_WEAK_DERIVATIVE: return dg_negated(arena, dg_weak_derivative(arena, from, to, axis));
  case DERIVATIVE: return dg_derivative(arena, from, axis);
  case LIFT: return dg_lift(arena, from, to, axis);
  case WEIGHTS: break;
  }
  return dg_weights(arena, from, faces);
}

static const char *matrix(expander *self, matrix_kind kind, site from, site to, int axis) {
  const space_info *source = find_space(self->op, from.space), *target = find_space(self->op, to.space);
  const char *name = format("%s.%s%s", from.space, matrix_names[kind], axis == DG_VALUE ? "" : format("%d", axis));
  const char *key = format("%p %s %s %d", self->at.block.ptr, name, to.space, from.faces);
  const void *known[] = {ir_intern(key)};
  const char *symbol = table_find(ir_cache(), known, sizeof known);
  if (symbol) return symbol;
  matrix_table blocks = {0};
  DG_EACH_SHAPE (shape, source->shapes)
    blocks.of_shape[shape] =
        reference_operator(kind, reference_of(source, shape), reference_of(target, shape), from.faces, axis);
  symbol = declare_matrix(self->op, name, &blocks);
  *table_slot(ir_cache(), known, sizeof known) = (void *)symbol;
  return symbol;
}

typedef struct {
  string_list matrices;
  value_list inputs;
} matrix_sum;

static void add_term(expander *self, matrix_sum *sum, matrix_kind kind, MlirValue input, site to, int axis) {
  PUSH(sum->matrices, matrix(self, kind, site_of(input), to, axis));
  PUSH(sum->inputs, input);
}

// The report's name for what is made of `origin`: `pattern` has a %s for its name.
#define NAMED_AFTER(pattern, origin) (name_of(origin) ? format(pattern, name_of(origin)) : NULL)

static MlirValue placed(expander *self, MlirValue made, const char *name) {
  set_placement(ir_definer(made), placement_of(self->op) == PLACE_RECOMPUTED ? PLACE_RECOMPUTED : PLACE_FREELY);
  set_name(made, name);
  return made;
}

static MlirValue apply(expander *self, matrix_kind kind, MlirValue input, site to, const char *name) {
  matrix_sum sum = {0};
  add_term(self, &sum, kind, input, to, DG_VALUE);
  return placed(self, build_matrix_sum(&self->at, OP_APPLY, sum.matrices, sum.inputs, to), name);
}

// Metric terms --------------------------------------------------------------------------------------------------------

// One view per kernel and site, at the top, so that fused maps share it.
static MlirValue geometry_on(expander *self, geometry_kind kind, site where) {
  where = flat_site(self->op, where);
  const builder top = ir_before(mlirBlockGetFirstOperation(self->at.block));
  EACH_OP (op, self->at.block) {
    if (!is_geometry_of(op, kind) || !same_site(site_of(ir_result(op, 0)), where)) continue;
    if (!mlirOperationEqual(op, top.before)) ir_move(&top, op);
    return ir_result(op, 0);
  }
  return build_geometry(&top, kind, where);
}

// It would otherwise be worked out again on every level.
static MlirValue metric_on(expander *self, site where) {
  const MlirValue metric = geometry_on(self, GEOMETRY_METRIC, where);
  if (stack_height(self->op, where)) geometry_set_stored(ir_definer(metric));
  return metric;
}

// 1/J at points, and |m| on faces.
static const term *last_metric_term(expander *self, site where) {
  const MlirValue metric = metric_on(self, where);
  return term_input(&self->terms, metric, components_of(metric) - 1);
}

static MlirValue scaled(expander *self, term_list values, term_kind how, const term *factor, site where,
                        const char *name) {
  term_list output = {0};
  EACH (value, values) PUSH(output, term_binary(&self->terms, how, *value, factor));
  return placed(self, build_single_map(&self->at, where, output), name);
}

// Times J, or |m|.
static MlirValue weighted(expander *self, MlirValue field) {
  const site where = site_of(field);
  return scaled(self, term_inputs(&self->terms, field), where.faces ? TERM_MUL : TERM_DIV,
                last_metric_term(self, where), where, NAMED_AFTER("weighted %s", field));
}

static MlirValue over_jacobian(expander *self, term_list values) {
  return scaled(self, values, TERM_MUL, last_metric_term(self, self->to), self->to, NULL);
}

static const term *add_product(formula *in, const term *sum, const term *a, const term *b) {
  return term_loose_sum(in, TERM_ADD, sum, term_binary(in, TERM_MUL, a, b));
}

// Operators -----------------------------------------------------------------------------------------------------------

// |m| is the same on both sides of a face, so a flux stays conservative when it is weighted.
static term_list lifted(expander *self, MlirValue flux) {
  const bool is_conservative = kind_of(ir_definer(flux)) == OP_CONSERVATIVE;
  const MlirValue given = is_conservative ? ir_operand(ir_definer(flux), 0) : flux;
  flux = weighted(self, given);
  if (is_conservative)
    flux =
        placed(self, build_operator(&self->at, OP_CONSERVATIVE, VALUES(flux), mlirValueGetType(flux)), name_of(flux));
  return term_inputs(&self->terms, apply(self, LIFT, flux, self->to, NAMED_AFTER("lift(%s)", given)));
}

static term_list differentiated_flux(expander *self, matrix_kind derivative) {
  const term_list flux = term_inputs(&self->terms, self->input),
                  metric = term_inputs(&self->terms, metric_on(self, self->from));
  output_list along = {0};
  for (int a = 0; a < self->element_dim; a++) {
    term_list output = {0};
    for (int c = 0; c < self->components; c++) {
      const term *sum = term_constant(&self->terms, 0);
      for (int b = 0; b < self->coordinate_dim; b++)
        sum = add_product(&self->terms, sum, metric.items[a * self->coordinate_dim + b],
                          flux.items[c * self->coordinate_dim + b]);
      PUSH(output, sum);
    }
    PUSH(along, output);
  }
  const MlirOperation transformed = build_map(&self->at, self->from, along);
  const char *name = NAMED_AFTER("contravariant %s", self->input);
  matrix_sum sum = {0};
  for (int a = 0; a < self->element_dim; a++)
    add_term(self, &sum, derivative, placed(self, ir_result(transformed, a), name), self->to, a);
  const MlirValue volume = build_matrix_sum(&self->at, OP_APPLY, sum.matrices, sum.inputs, self->to);
  return term_inputs(&self->terms, placed(self, volume,
                                          derivative == DERIVATIVE ? NAMED_AFTER("div(%s)", self->input)
                                                                   : NAMED_AFTER("weak_div(%s)", self->input)));
}

static MlirValue expand_div(expander *self) {
  if (!common_of(self->op).ptr) return over_jacobian(self, differentiated_flux(self, DERIVATIVE));
  const term_list surface = lifted(self, common_of(self->op)), volume = differentiated_flux(self, WEAK_DERIVATIVE);
  term_list difference = {0};
  for (int c = 0; c < self->components; c++)
    PUSH(difference, term_binary(&self->terms, TERM_SUB, surface.items[c], volume.items[c]));
  return over_jacobian(self, difference);
}

static MlirValue expand_grad(expander *self, op_kind how) {
  const MlirValue common = common_of(self->op);
  output_list along = {0};
  for (int a = 0; a < self->element_dim; a++) {
    matrix_sum sum = {0};
    add_term(self, &sum, common.ptr ? MINUS_WEAK_DERIVATIVE : DERIVATIVE, self->input, self->to, a);
    if (common.ptr) add_term(self, &sum, LIFT, common, self->to, a);
    const MlirValue slope = build_matrix_sum(&self->at, how, sum.matrices, sum.inputs, self->to);
    PUSH(along, term_inputs(&self->terms, placed(self, slope, NAMED_AFTER("reference gradient of %s", self->input))));
  }
  const term_list metric = term_inputs(&self->terms, metric_on(self, self->to));
  term_list gradient = {0};
  for (int k = 0; k < self->components; k++) {
    const term *sum = term_constant(&self->terms, 0);
    for (int a = 0; a < self->element_dim; a++) {
      const term *inverse =
          term_binary(&self->terms, TERM_MUL, metric.items[a * self->coordinate_dim + k % self->coordinate_dim],
                      metric.items[metric.count - 1]);
      sum = add_product(&self->terms, sum, inverse, along.items[a].items[k / self->coordinate_dim]);
    }
    PUSH(gradient, sum);
  }
  return placed(self, build_single_map(&self->at, self->to, gradient), NULL);
}

static MlirValue expand_integral(expander *self) {
  const space_info *space = find_space(self->op, self->from.space);
  MlirValue per_item = self->input;
  if (space->nodal)
    per_item = apply(self, WEIGHTS, weighted(self, self->input), (site){items_of(space)->name},
                     NAMED_AFTER("integrals of %s", self->input));
  return space->nodal && same_site(self->to, site_of(per_item))
             ? per_item
             : build_reduce(&self->at, REDUCE_SUM, per_item, self->to);
}

static bool projects_with_density(const space_info *from, const space_info *onto) {
  DG_EACH_SHAPE (shape, from->shapes)
    if (dg_projects_with_density(&from->recipe, &onto->recipe, shape)) return true;
  return false;
}

static const term *scalar_on(expander *self, geometry_kind kind, site where) {
  return term_input(&self->terms, geometry_on(self, kind, where), 0);
}

// runtime/plan/geometry/projection.h has the formula.
static MlirValue expand_projection(expander *self) {
  const space_info *from = find_space(self->op, self->from.space), *onto = find_space(self->op, self->to.space);
  if (from->recipe.degree == DG_NODAL && from->recipe.order <= onto->recipe.order)
    return apply(self, INTERPOLATION, self->input, self->to, NULL);
  formula *terms = &self->terms;
  MlirValue given = self->input;
  const term *factor = term_constant(terms, 1);
  if (projects_with_density(from, onto)) {
    given = scaled(self, term_inputs(terms, given), TERM_MUL, scalar_on(self, GEOMETRY_DENSITY, self->from), self->from,
                   NAMED_AFTER("weighted %s", given));
    factor = scalar_on(self, GEOMETRY_INVERSE_DENSITY, self->to);
  }
  const MlirValue defect = build_reduce(&self->at, REDUCE_SUM, given, (site){items_of(from)->name});
  reduce_set_defect(ir_definer(defect), flat_of(onto)->name);
  const term_list shift = term_inputs(terms, placed(self, defect, NAMED_AFTER("defect of %s", self->input)));
  const term_list fitted =
      term_inputs(terms, apply(self, PROJECTION, given, self->to, NAMED_AFTER("moments of %s", self->input)));
  term_list output = {0};
  for (int c = 0; c < self->components; c++) PUSH(output, add_product(terms, shift.items[c], fitted.items[c], factor));
  return placed(self, build_single_map(&self->at, self->to, output), NULL);
}

static MlirValue expand(expander *self, bool as_rows) {
  switch (kind_of(self->op)) {
  case OP_GRAD: return expand_grad(self, as_rows ? OP_ROWS : OP_APPLY);
  case OP_DIV: return expand_div(self);
  case OP_WEAK_DIV: return over_jacobian(self, differentiated_flux(self, WEAK_DERIVATIVE));
  case OP_LIFT: return over_jacobian(self, lifted(self, self->input));
  case OP_TRACE: return apply(self, TRACE, self->input, self->to, NULL);
  case OP_INTERP: return apply(self, INTERPOLATION, self->input, self->to, NULL);
  case OP_INTEGRAL: return expand_integral(self);
  default: assert(kind_of(self->op) == OP_PROJECT); return expand_projection(self);
  }
}

MlirValue expand_operator(MlirOperation op, bool as_rows) {
  const MlirValue input = ir_operand(op, 0), result = ir_result(op, 0);
  expander self = {op,
                   ir_before(op),
                   {.location = mlirOperationGetLocation(op)},
                   input,
                   site_of(input),
                   site_of(result),
                   space_of(op, input)->element_dim,
                   space_of(op, input)->coordinate_dim,
                   components_of(result)};
  const MlirValue expanded = expand(&self, as_rows);
  replace_op(op, expanded);
  return expanded;
}
