#include "values/place.h"

#include "input/errors.h"

// Of those that have been declared so far; or NULL.
static const space_info *smallest_product_of(const space_info *a, const space_info *b) {
  const space_info *found = NULL;
  EACH_OP (op, mlirOperationGetBlock(a->declaration)) {
    const space_info *product = space_declared_by(op);
    if (product && is_factor(a, product) && is_factor(b, product) &&
        (!found || product->factors.count < found->factors.count))
      found = product;
  }
  return found;
}

static bool is_per_level_of(place from, const space_info *stack) {
  return is_stacked(from) && from.space->over == stack->domain && from.space->levels == stack->levels;
}

bool broadcasts(place from, place to) {
  if (is_uniform(from) || same_place(from, to)) return true;
  if (is_stacked(to) && (same_place(from, flat_place(to)) || is_per_level_of(from, to.space))) return true;
  if (to.space && !has_points(from) && is_factor(from.space, to.space)) return !from.faces || to.faces;
  return to.space && from.space == to.space->domain && (!from.faces || to.faces);
}

const char *place_spelling(place at) { return site_spelling(site_at(at)); }

// `from` is on the set of `to`, or on a factor of it.
static const char *way_between_bases(place from, place to) {
  const char *target = place_spelling(to);
  if (from.faces && from.space->domain != to.space->domain) return "";
  if (from.faces && !to.faces) return "; lift(...) carries a value from the faces into the cells";
  if (to.faces && !is_modal_place(from) && !(from.faces && is_modal_place(to)))
    return "; project(...) leaves a quadrature";
  if (!is_modal_place(to)) return format("; interp(..., %s) evaluates a field there", target);
  return format("; project(..., %s) gives a field there%s", target,
                to.faces ? "" : ", and weak_product multiplies modal fields");
}

const char *way_between(place from, place to) {
  if (is_uniform(to)) return "; integral(...) or reduce_sum(...) gives one value for all";
  const char *target = place_spelling(to);
  if (is_factor(to.space, from.space) && !to.faces)
    return format("; %s(..., %s) goes from a product to a factor", has_basis(from) ? "integral" : "reduce_sum", target);
  const bool is_related = from.space->domain == to.space->domain || is_factor(from.space, to.space);
  if (is_related && has_basis(from) && has_basis(to)) return way_between_bases(from, to);
  if (from.space->domain != to.space->domain) return "";
  if (from.space->levels && !(is_stacked(from) && is_stacked(to) && from.space->levels == to.space->levels))
    return "; level(..., k) gives one of its levels";
  if (has_basis(from) && is_per_item(to)) return format("; integral(..., %s) gives one value each", target);
  if (has_points(from) && !has_geometry(from))
    return is_per_item(to) ? format("; reduce_sum(..., %s) gives one value each", target)
                           : "; an 'operator' goes between them";
  if (has_points(to) && !has_geometry(to)) return "; an 'operator' goes between them";
  if (is_per_item(to)) return format("; integral(..., %s) or reduce_sum(..., %s) gives one value each", target, target);
  if (from.faces) return to.faces ? "" : "; lift(...) carries a value from the faces into the elements";
  if (from.space->kind != SPACE_NODAL) return to.space->kind == SPACE_NODAL ? "; project(...) leaves a quadrature" : "";
  if (to.faces && (to.space == from.space || !has_points(to))) return "; trace(...) gives a field on its faces";
  return format("; interp(..., %s) evaluates a field there", target);
}

place common_place(place a, place b, MlirLocation at) {
  if (broadcasts(a, b)) return b;
  if (broadcasts(b, a)) return a;
  if (is_stacked(a) && !is_stacked(b) && broadcasts(flat_place(a), b) && has_points(b))
    return (place){stacked_like(b.space, a.space), b.faces};
  if (is_stacked(b) && !is_stacked(a) && broadcasts(flat_place(b), a) && has_points(a)) return common_place(b, a, at);
  if (!has_points(a) && !has_points(b)) {
    const space_info *both = is_factor(a.space, b.space)   ? b.space
                             : is_factor(b.space, a.space) ? a.space
                                                           : smallest_product_of(a.space, b.space);
    if (both) return (place){both, a.faces || b.faces};
  }
  const bool b_moves = has_basis(b) ? is_modal_place(b) && !is_factor(a.space, b.space)
                                    : has_points(b) && !b.faces && (a.faces || a.space->kind != SPACE_NODAL);
  const char *way = is_per_item(a) || is_per_item(b) ? "" : b_moves ? way_between(b, a) : way_between(a, b);
  fail(at, "cannot combine a value on %s with one on %s%s", place_spelling(a), place_spelling(b), way);
}
