#include "transforms/find_opposites/estimates.h"

#include <float.h>
#include <math.h>

// In errors, the margin that counts as a tie; and in tolerances, the contribution that counts as seen.
static const double widest_tie = 16, least_visible = 10;

estimates start_estimates(term_list roots) {
  const term_list order = terms_in_order(roots);
  int ids = 0;
  EACH (root, roots) ids = DG_MAX(ids, (*root)->id + 1);
  return (estimates){order, NEW(estimate, ids)};
}

static bool is_comparison(const term *t) { return t->kind >= TERM_LESS && t->kind <= TERM_NOT_EQUAL; }
static bool is_choice(const term *t) {
  return t->kind == TERM_SELECT || t->kind == TERM_MIN || t->kind == TERM_MAX || t->kind == TERM_AND ||
         t->kind == TERM_OR;
}
bool has_margin(const term *t) { return is_comparison(t) || t->kind == TERM_COPYSIGN; }

static estimate *operand_of(const estimates *self, const term *t, int i) { return &self->of[t->operands[i]->id]; }

// Values --------------------------------------------------------------------------------------------------------------

static double slope_of(term_kind kind, double *x, int i, double value) {
  const double given = x[i], step = 1e-7 * fabs(given) + DBL_MIN;
  x[i] += step;
  const double moved = value_of_operation(kind, x);
  x[i] = given;
  return fabs(moved - value) / step;
}

static double gain_of(term_kind kind, double *x, int i, double value) {
  switch (kind) {
  case TERM_NEG:
  case TERM_ABS:
  case TERM_NOT:
  case TERM_ADD:
  case TERM_SUB: return 1;
  case TERM_MUL:
  case TERM_FMA: return i == 2 ? 1 : fabs(x[!i]);
  case TERM_DIV: return fabs((i ? value : 1) / x[1]);
  case TERM_MIN:
  case TERM_MAX: return x[i] == value;
  case TERM_COPYSIGN: return !i;
  case TERM_AND: return x[!i];
  case TERM_OR: return 1 - x[!i];
  case TERM_SELECT: return i && (x[0] != 0) == (i == 1);
  default: return kind >= TERM_LESS && kind <= TERM_NOT_EQUAL ? 0 : slope_of(kind, x, i, value);
  }
}

// Replaces the operands of a tie by ones that are exactly so.
static void find_margin(const estimates *self, const term *t, estimate *own, double *x) {
  const bool is_sign = t->kind == TERM_COPYSIGN;
  const double error = operand_of(self, t, 1)->error + (is_sign ? 0 : operand_of(self, t, 0)->error);
  own->margin = (is_sign ? x[1] : x[1] - x[0]) / (error + DBL_MIN);
  own->is_tie = fabs(own->margin) <= widest_tie;
  if (own->is_tie) x[1] = is_sign ? 0 : x[0];
}

static bool could_tip(const estimates *self, const term *t) {
  if (t->kind == TERM_SELECT) return operand_of(self, t, 0)->slack > 0;
  if (t->kind != TERM_MIN && t->kind != TERM_MAX) return false;
  const estimate *a = operand_of(self, t, 0), *b = operand_of(self, t, 1);
  return fabs(a->value - b->value) <= widest_tie * (a->error + b->error);
}

// A condition's slack is positive if rounding could tip it.
static void bound_rounding(const estimates *self, const term *t, estimate *own) {
  own->error = own->slack = t->is_truth ? 0 : DBL_EPSILON * fabs(own->value) + DBL_TRUE_MIN * (own->value != 0);
  if (is_comparison(t)) own->slack = own->is_tie;
  const bool is_either = could_tip(self, t);
  for (int i = t->kind == TERM_SELECT; i < term_infos[t->kind].arity; i++) {
    const estimate *given = operand_of(self, t, i);
    if (own->gains[i] != 0)
      own->error += own->gains[i] * given->error, own->slack += own->gains[i] * given->slack;
    else if (is_either && isfinite(given->slack))
      own->slack += given->slack;
  }
}

static void estimate_operation(estimates *self, const term *t) {
  estimate *own = &self->of[t->id];
  const int arity = term_infos[t->kind].arity;
  double x[3] = {0};
  for (int i = 0; i < arity; i++) x[i] = operand_of(self, t, i)->value;
  if (has_margin(t)) find_margin(self, t, own, x);
  own->value = value_of_operation(t->kind, x);
  for (int i = 0; i < arity; i++) own->gains[i] = gain_of(t->kind, x, i, own->value);
  bound_rounding(self, t, own);
}

void estimate_at(estimates *self, const double *variables, const double *sizes) {
  EACH (each, self->order) {
    const term *t = *each;
    estimate *own = &self->of[t->id];
    own->influence = 0;
    if (!is_leaf(t)) {
      estimate_operation(self, t);
      continue;
    }
    own->value = t->kind == TERM_INPUT ? variables[t->component] : t->constant;
    own->error = own->slack = t->kind == TERM_INPUT ? DBL_EPSILON * fabs(sizes[t->component]) : 0;
  }
}

// What has been shown -------------------------------------------------------------------------------------------------

static bool is_visible(const estimates *self, const term *t, int i) {
  const estimate *own = &self->of[t->id];
  return own->gains[i] != 0 && (t->operands[i]->kind == TERM_CONSTANT || t->is_truth ||
                                own->influence * fabs(operand_of(self, t, i)->value) > least_visible);
}

static unsigned shown_now(const estimates *self, const term *t, bool is_at_tie) {
  const estimate *own = &self->of[t->id];
  if (is_comparison(t)) return 1U << (own->value != 0);
  if (t->kind == TERM_COPYSIGN) return 1U << (own->value > 0);
  if (t->kind == TERM_ABS) return (unsigned)is_visible(self, t, 0) << (operand_of(self, t, 0)->value > 0);
  unsigned shown = 0;
  for (int i = 0; i < term_infos[t->kind].arity; i++)
    shown |= (unsigned)(is_visible(self, t, i) || (is_at_tie && t->kind == TERM_SELECT && own->gains[i] != 0)) << i;
  return shown;
}

void note_shown(estimates *self, bool is_at_tie) {
  EACH (each, self->order) {
    estimate *own = &self->of[(*each)->id];
    if (!(own->influence > 0)) continue;
    own->shown |= shown_now(self, *each, is_at_tie);
    own->was_visible |= (*each)->is_truth || own->influence * fabs(own->value) > least_visible;
  }
}

void trace_influence(estimates *self) {
  for (int64_t k = self->order.count - 1; k >= 0; k--) {
    const term *t = self->order.items[k];
    estimate *own = &self->of[t->id];
    if (!(own->influence > 0)) continue;
    for (int i = 0; i < term_infos[t->kind].arity; i++) {
      const bool decides = is_comparison(t) || (t->kind == TERM_SELECT && i == 0) || (t->kind == TERM_COPYSIGN && i);
      estimate *operand = operand_of(self, t, i);
      const double least = is_choice(t) && own->gains[i] == 0 ? 0 : DBL_MIN; // a factor of zero hides, but reaches
      operand->influence = fmax(fmax(operand->influence, least), decides ? INFINITY : own->influence * own->gains[i]);
    }
  }
}

bool has_shown_all(const estimates *self, const term *t) {
  const unsigned shown = self->of[t->id].shown;
  switch (t->kind) {
  case TERM_SELECT: return (shown & 6) == 6;
  case TERM_FMA: return shown & 4 && shown & 3;
  case TERM_ADD:
  case TERM_SUB:
  case TERM_MIN:
  case TERM_MAX:
  case TERM_ABS: return shown == 3;
  case TERM_FLOOR: // these jump where no comparison shows it
  case TERM_CEIL:
  case TERM_TRUNC:
  case TERM_ROUND:
  case TERM_FMOD:
  case TERM_ATAN2: return false;
  default: return !has_margin(t) || shown == 3;
  }
}
