// `spectrum` and `filter`: a nodal field seen through the orthonormal modes of the reference element. A space has as
// many modes as nodes, so the coefficients are kept as a field on the same space.
#include <math.h>

#include "builtins/arithmetic.h"
#include "builtins/builtins.h"
#include "element/basis.h"
#include "element/points.h"
#include "matrices.h"

// Matrices ------------------------------------------------------------------------------------------------------------

// Between the values at a factor's nodes, and the coefficients of its modes over their norms.
static dg_matrix modal_factor(const dg_factor *factor, int order, bool is_to_modes) {
  const dg_rule rule = dg_quadrature(&compiler_arena, factor->shape, 2 * order);
  const dg_matrix modes = dg_modes(&compiler_arena, factor->shape, order, rule.points, DG_VALUE);
  const dg_matrix scales = dg_zeros(&compiler_arena, modes.columns, modes.columns);
  for (int m = 0; m < modes.columns; m++) {
    double square = 0;
    for (int q = 0; q < modes.rows; q++) square += rule.weights.entries[q] * dg_row(modes, q)[m] * dg_row(modes, q)[m];
    dg_row(scales, m)[m] = is_to_modes ? sqrt(square) : 1 / sqrt(square);
  }
  return dg_sharpened(&compiler_arena, is_to_modes ? dg_product(&compiler_arena, scales, factor->to_modes)
                                                   : dg_product(&compiler_arena, factor->from_modes, scales));
}

// One row, with a 1 for each mode of that degree.
static dg_matrix modes_of_degree(const dg_reference *reference, int degree) {
  const int *degrees = dg_mode_degrees(&compiler_arena, reference->shape, reference->recipe.order);
  const dg_matrix row = dg_zeros(&compiler_arena, 1, reference->points.rows);
  for (int m = 0; m < row.columns; m++) row.entries[m] = degrees[m] == degree;
  return row;
}

typedef enum { TO_MODES, FROM_MODES, SUM_OF_DEGREE, SPREAD_OVER_DEGREE } matrix_kind;

static const char *declare(const space_info *space, matrix_kind kind, int degree) {
  static const char *const names[] = {"to_modes", "from_modes", "sum_of_degree", "spread_over_degree"};
  matrix_table matrix = {0};
  DG_EACH_SHAPE (each, space->shapes) {
    const dg_reference *reference = reference_of(space, each);
    dg_block *block = NEW(dg_block, 1);
    block->factor_count = kind <= FROM_MODES ? reference->factor_count : 1;
    for (int f = 0; kind <= FROM_MODES && f < block->factor_count; f++)
      block->factors[f] = modal_factor(&reference->factors[f], space->recipe.order, kind == TO_MODES);
    if (kind == SUM_OF_DEGREE) block->factors[0] = modes_of_degree(reference, degree);
    if (kind == SPREAD_OVER_DEGREE)
      block->factors[0] = dg_transpose(&compiler_arena, modes_of_degree(reference, degree));
    matrix.of_shape[each] = (dg_operator){.block_count = 1, .blocks = block};
  }
  return declare_matrix(space->declaration, format("%s.%s", space->name, names[kind]), &matrix);
}

// The sum of a matrix times each value. The k-th is for degree `first + k`.
static tensor emit_sum(const call *c, const space_info *space, matrix_kind kind, int first, tensor_list values) {
  emitter *out = emitter_of(c);
  const place onto = {kind == SUM_OF_DEGREE ? items_of(space) : space};
  string_list matrices = {0};
  value_list inputs = {0};
  EACH (value, values) {
    PUSH(matrices, declare(space, kind, first + (int)inputs.count));
    PUSH(inputs, emit_field(out, *value));
  }
  const builder at = next_op(out);
  return field_tensor(c->work, build_matrix_sum(&at, OP_APPLY, matrices, inputs, site_at(onto)), values.items[0].shape,
                      onto);
}

static tensor emit_product(const call *c, matrix_kind kind, int degree, tensor value) {
  return emit_sum(c, value.place.space, kind, degree, (tensor_list){&value, 1});
}

// The built-ins -------------------------------------------------------------------------------------------------------

static object spectrum(const call *c) {
  const tensor modes = emit_product(c, TO_MODES, 0, nodal_argument(c, 0)),
               squares = apply_infix(c->work, TOKEN_STAR, modes, modes);
  const int degrees = modes.place.space->recipe.order + 1;
  const tensor result =
      new_tensor(c->work, add_axis(c->work, modes.shape, degrees), (place){items_of(modes.place.space)});
  for (int k = 0; k < degrees; k++) {
    const tensor sums = emit_product(c, SUM_OF_DEGREE, k, squares);
    for (int i = 0; i < size_of(sums.shape); i++) result.terms[i * degrees + k] = sums.terms[i];
  }
  return tensor_object(result);
}

static object filter(const call *c) {
  const tensor u = nodal_argument(c, 0), w = real_argument(c, 1);
  const space_info *space = u.place.space;
  const int degrees = space->recipe.order + 1;
  if (!same_shape(w.shape, vector_shape(degrees)) || !broadcasts(w.place, (place){items_of(space)}))
    fail_needing(c->arguments[1], c->name,
                 format("a weight for each degree from 0 to %d, constant or on %s", degrees - 1, space->domain->name));
  const space_info *weighed = has_levels(w.place) ? space : flat_of(space);
  tensor_list weights = {0};
  for (int k = 0; k < degrees; k++) PUSH(weights, scalar_tensor(c->work, w.terms[k], (place){items_of(weighed)}));
  const tensor of_modes = emit_sum(c, weighed, SPREAD_OVER_DEGREE, 0, weights), modes = emit_product(c, TO_MODES, 0, u);
  return tensor_object(emit_product(c, FROM_MODES, 0, apply_infix(c->work, TOKEN_STAR, of_modes, modes)));
}

const builtin spectral_builtins[] = {{"spectrum", spectrum, {"u"}, 1}, {"filter", filter, {"u", "w"}, 2}, {0}};
