#include "products.h"

#include <string.h>

#include "element/points.h"
#include "glue.h"
#include "grids.h"
#include "support/text.h"

// Looks for the factor's sets as a run among the product's. A product is no factor of itself, but a grid may have
// only one axis.
factor_place place_of_factor(const space_info *factor, const space_info *product) {
  const space_list own =
      factor->factors.count ? factor->factors : (space_list){(const space_info **)&factor->domain, 1};
  const int64_t spare = product->factors.count - own.count;
  for (int64_t first = 0; (spare > 0 || factor->is_axis) && first <= spare; first++)
    if (memcmp((const void *)&product->factors.items[first], (const void *)own.items, own.count * sizeof(void *)) == 0)
      return first == spare ? TRAILING_FACTOR : first == 0 ? LEADING_FACTOR : MIDDLE_FACTOR;
  return NO_FACTOR;
}

int first_axis_in(const space_info *part, const space_info *whole) {
  const int spare = whole->basis.dim - part->basis.dim;
  if (part->domain == whole->domain) return !spare || is_domain(part) ? 0 : -1;
  const factor_place place = place_of_factor(part, whole);
  if (place == NO_FACTOR || is_domain(part)) return place == NO_FACTOR ? -1 : 0;
  if (whole->is_on_grid && part->basis.dim) return first_axis_of_factor(part, whole);
  if (place == MIDDLE_FACTOR || !part->basis.dim || spare < 0) return -1;
  return place == LEADING_FACTOR ? 0 : spare;
}

site own_points(MlirOperation inside, const char *domain, int count) {
  if (count == 1) return (site){domain};
  const builder end = ir_at_end(ir_body(find_module(inside)), mlirOperationGetLocation(inside));
  EACH_OP (op, end.block) {
    const space_info *space = space_declared_by(op);
    if (space && space->is_internal && space->domain->name == domain && space->points == count)
      return (site){space->name};
  }
  const space_info wanted = {SPACE_POINTS, find_space(inside, domain),
                             unused_symbol(inside, format("%s.%d", domain, count)), .is_internal = true,
                             .points = count};
  return (site){build_space(&end, &wanted)->name};
}

MlirValue spread_over(const builder *at, MlirValue field, const char *domain) {
  const MlirOperation inside = mlirBlockGetParentOperation(at->block);
  if (space_of(inside, field)->domain->name == domain) return field;
  // A factor's factor is one of this product too, so one spread does for two.
  if (is_spread(field)) field = ir_operand(ir_definer(field), 0);
  const site onto = own_points(inside, domain, most_points(inside, site_of(field)));
  return build_operator(at, OP_SPREAD, VALUES(field), field_type(onto, components_of(field)));
}

bool is_collapse(MlirOperation op) {
  return kind_of(op) == OP_REDUCE && !is_global_reduction(op) &&
         space_of(op, ir_operand(op, 0))->domain != space_of(op, ir_result(op, 0))->domain;
}

bool is_over_product(MlirOperation chain) {
  return chain_domain(chain) && find_space(chain, chain_domain(chain))->factors.count;
}

dg_matrix reference_coords(MlirOperation coords) {
  const space_info *space = space_of(coords, ir_result(coords, 0));
  const dg_matrix line = dg_line_rule(&compiler_arena, DG_GAUSS, space->axis_points - 1).points;
  const dg_matrix all = dg_zeros(&compiler_arena, space->points, space->basis.dim);
  for (int point = 0; point < all.rows; point++)
    for (int axis = 0, rest = point; axis < all.columns; axis++, rest /= line.rows)
      dg_row(all, point)[axis] = line.entries[rest % line.rows];
  return all;
}

// For the verifiers ---------------------------------------------------------------------------------------------------

static bool is_copy_per_item(MlirOperation op, MlirValue on_factor, MlirValue on_product) {
  return is_factor(space_of(op, on_factor), space_of(op, on_product)) &&
         most_points(op, site_of(on_factor)) == most_points(op, site_of(on_product));
}

// Two quadratures must also have the same points along those axes.
static bool has_axes_of(const space_info *part, const space_info *whole) {
  return whole->basis.dim && first_axis_in(part, whole) >= 0 &&
         (!part->axis_points || !whole->axis_points || part->axis_points == whole->axis_points);
}

static bool weights_fit(MlirOperation op, const space_info *from, const space_info *onto) {
  const MlirValue weight = ir_operand(op, 1);
  const int components = components_of(ir_result(op, 0)), own = components_of(ir_operand(op, 0));
  return site_of(weight).space && !site_of(weight).faces && from == onto && is_modal(from) &&
         is_modal(space_of(op, weight)) && has_axes_of(space_of(op, weight), from) && (own == 1 || own == components) &&
         (components_of(weight) == 1 || components_of(weight) == components);
}

bool fits_product_or_basis(MlirOperation op) {
  const MlirValue result = ir_result(op, 0), input = kind_of(op) == OP_COORDS ? result : ir_operand(op, 0);
  if (!site_of(input).space || site_of(input).faces || site_of(result).faces) return false;
  const space_info *from = space_of(op, input);
  const bool keeps_components = components_of(input) == components_of(result);
  if (!site_of(result).space) return kind_of(op) == OP_INTEGRAL && from->basis.dim && keeps_components;
  const space_info *onto = space_of(op, result);
  switch (kind_of(op)) {
  case OP_COORDS: return onto->axis_points && components_of(result) == onto->basis.dim;
  case OP_SPREAD: return keeps_components && is_copy_per_item(op, input, result);
  case OP_REDUCE: return keeps_components && is_copy_per_item(op, result, input);
  case OP_INTERP: return keeps_components && has_axes_of(from, onto) && onto->axis_points;
  case OP_PROJECT: return keeps_components && has_axes_of(from, onto) && is_modal(onto);
  case OP_INTEGRAL: return keeps_components && has_axes_of(onto, from);
  default: return weights_fit(op, from, onto);
  }
}
