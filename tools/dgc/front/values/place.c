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

// It is the points and the number of levels that count, and not the names. Only two plain levels(...) never mix.
static bool holds_on_levels(place from, place to) {
  if (!has_levels(to) || (!is_stacked(from) && !is_stacked(to) && !to.faces)) return false;
  if (has_levels(from) && from.space->levels != to.space->levels) return false;
  return broadcasts(columns_place(from), columns_place(to));
}

bool broadcasts(place from, place to) {
  if (is_uniform(from) || same_place(from, to)) return true;
  if (holds_on_levels(from, to)) return true;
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

// They are on one mesh, and one at least is stacked.
static const char *way_between_stacks(place from, place to) {
  if (has_levels(from) && has_levels(to) && from.space->levels != to.space->levels)
    return format("; one has %s and the other %d, so go between them in a loop with level(..., k)",
                  counted(from.space->levels, "level"), to.space->levels);
  const place columns = columns_place(from);
  if (broadcasts(columns, to))
    return format("; level(..., k) gives one of its levels, and reduce_sum(..., %s) their sum",
                  place_spelling(columns));
  if (has_geometry(from) && is_per_level(to) && !to.faces)
    return format("; integral(..., %s) gives a value for each element and level", to.space->name);
  return way_between(columns, columns_place(to));
}

const char *way_between(place from, place to) {
  if (is_uniform(to)) return "; integral(...) or reduce_sum(...) gives one value for all";
  const char *target = place_spelling(to);
  if (is_factor(to.space, from.space) && !to.faces)
    return format("; %s(..., %s) goes from a product to a factor", has_basis(from) ? "integral" : "reduce_sum", target);
  const bool is_related = from.space->domain == to.space->domain || is_factor(from.space, to.space);
  if (is_related && has_basis(from) && has_basis(to)) return way_between_bases(from, to);
  if (from.space->domain != to.space->domain) return "";
  if (is_stacked(from) || is_stacked(to)) return way_between_stacks(from, to);
  if (has_levels(from)) return "; level(..., k) gives one of its levels";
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

// Where a value for each element and level meets a flat one; or uniform, if they cannot.
static place under_points(place levels, place flat) {
  if (!is_per_level(levels) || has_levels(flat) || !broadcasts(columns_place(levels), flat)) return UNIFORM;
  if (!has_points(flat)) return flat.space->kind == SPACE_MESH ? (place){levels.space, true} : UNIFORM;
  return (place){is_stacked(levels) ? stacked_like(flat.space, levels.space)
                                    : find_stack(flat.space, levels.space->levels),
                 flat.faces};
}

place common_place(place a, place b, MlirLocation at) {
  if (broadcasts(a, b)) return b;
  if (broadcasts(b, a)) return a;
  const place stack = has_levels(a) ? under_points(a, b) : under_points(b, a);
  if (stack.space) return stack;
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
