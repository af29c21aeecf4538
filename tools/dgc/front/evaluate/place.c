#include "evaluate/place.h"

#include "errors.h"

bool broadcasts(place from, place to) {
  if (is_uniform(from) || same_place(from, to)) return true;
  return to.space && from.space == to.space->domain && (!from.faces || to.faces);
}

const char *place_spelling(place at) { return site_spelling(site_at(at)); }

const char *way_between(place from, place to) {
  if (is_uniform(to)) return "; integral(...) or reduce_sum(...) gives one value for all";
  if (from.space->domain != to.space->domain) return "";
  const char *target = place_spelling(to);
  if (from.space->levels) return "; level(..., k) gives one of its levels";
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
  const bool b_moves = has_points(b) && !b.faces && (a.faces || a.space->kind != SPACE_NODAL);
  const char *way = is_per_item(a) || is_per_item(b) ? "" : b_moves ? way_between(b, a) : way_between(a, b);
  fail(at, "cannot combine a value on %s with one on %s%s", place_spelling(a), place_spelling(b), way);
}
