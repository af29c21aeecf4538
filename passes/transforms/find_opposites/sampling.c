// Compares the two sides at many points. They count as opposite only if those have reached every arm of every choice,
// have made every addend large enough to see, and have stood on the tie of every comparison. Ties are no rarity: a face
// along the flow is one.
#include <math.h>
#include <string.h>

#include "transforms/find_opposites/estimates.h"
#include "transforms/find_opposites/opposites.h"

enum { SAMPLES = 4000, TAME_SAMPLES = 400, MOST_OPERATIONS = 30000000 };
enum { TIES_WANTED = 4, MOST_TIE_SEARCHES = 200, MOST_HALVINGS = 60 };

static const double tolerated_errors = 100;

// A comparison, with the latest sample on each side of its tie at which it decided something.
typedef struct {
  const term *test;
  const double *ends[2];
  int searches, ties;
} border;

typedef struct {
  const two_sides *flux;
  estimates terms;
  LIST(border) borders;
  LIST(double) constants;
  LIST(double *) valid; // the samples so far at which the flux has a value
  uint64_t draws;
  int64_t operations;
} sampler;

// Drawing -------------------------------------------------------------------------------------------------------------

static int64_t draw_below(sampler *self, int64_t count) { return (int64_t)(mixed_bits(++self->draws) % count); }
static double draw_signed(sampler *self) { return ldexp((double)(mixed_bits(++self->draws) >> 11), -52) - 1; }

// Thresholds are found near the flux's own constants.
static double draw_value(sampler *self, double decades, double scale, bool has_sign) {
  const double sign = has_sign && draw_below(self, 2) ? -1 : 1;
  if (decades <= 1 || !self->constants.count || draw_below(self, 4))
    return sign * scale * pow(10, decades * draw_signed(self));
  const double spread = pow(10, -(double)draw_below(self, 7)) * draw_signed(self);
  return sign * self->constants.items[draw_below(self, self->constants.count)] * (1 + spread);
}

static void normalize(const sampler *self, double *point) {
  double square = 0;
  for (int d = 0; d < self->flux->dim; d++) square += point[d] * point[d];
  for (int d = 0; d < self->flux->dim; d++) point[d] /= sqrt(square);
}

static double *copy_of(const sampler *self, const double *point) {
  return memcpy(NEW(double, self->flux->variable_count), point, self->flux->variable_count * sizeof *point);
}

// At first all values are positive and near 1. Half the later samples change only a little of one that had a value.
static void draw_point(sampler *self, int number, double *point) {
  static const double ranges[] = {0.3, 1, 2, 4, 12, 40};
  const int count = self->flux->variable_count, dim = self->flux->dim;
  const bool is_tame = number < TAME_SAMPLES, has_sign = !is_tame && draw_below(self, 2);
  const double decades = ranges[draw_below(self, is_tame ? 2 : DG_COUNT(ranges))];
  const double scale = is_tame || draw_below(self, 4) ? 1 : pow(10, 40 * draw_signed(self));
  if (number % 2 && self->valid.count && count > dim) {
    memcpy(point, self->valid.items[draw_below(self, self->valid.count)], count * sizeof *point);
    for (int64_t changes = 1 + draw_below(self, 2); changes; changes--)
      point[dim + draw_below(self, count - dim)] = draw_value(self, decades, scale, has_sign);
  } else {
    for (int v = dim; v < count; v++) point[v] = draw_value(self, decades, scale, has_sign);
  }
  for (int d = 0; d < dim; d++) point[d] = draw_value(self, fmin(decades, 4), 1, true);
  normalize(self, point);
}

// Comparing -----------------------------------------------------------------------------------------------------------

typedef enum { AGREE, DIFFER, MEANINGLESS } outcome;

static estimate *estimate_of(const sampler *self, const term *t) { return &self->terms.of[t->id]; }

static void evaluate(sampler *self, const double *point, const double *sizes) {
  estimate_at(&self->terms, point, sizes);
  self->operations += self->terms.order.count;
}

static bool has_negative_divisor(const sampler *self, const term *t, int depth) {
  if (t->kind == TERM_DIV) return estimate_of(self, t->operands[1])->value < 0;
  return t->kind == TERM_MUL && depth && t->operands[0] != t->operands[1] &&
         (has_negative_divisor(self, t->operands[0], depth - 1) ||
          has_negative_divisor(self, t->operands[1], depth - 1));
}

// A negative pressure over a negative density gives a real speed of sound only by accident, and puts a solver's waves
// out of order. Such a point is no state of the equations.
static bool has_accidental_root(const sampler *self) {
  EACH (each, self->terms.order)
    if (self->borders.count && (*each)->kind == TERM_SQRT && !isnan(estimate_of(self, *each)->value) &&
        has_negative_divisor(self, (*each)->operands[0], 3))
      return true;
  return false;
}

// Nor is one where the flux has a value only because NaN is neither less nor greater than anything. And a tie that was
// not sought means that rounding has swamped the comparison.
static bool is_steered_blindly(const sampler *self, bool is_at_tie) {
  EACH (each, self->borders) {
    const estimate *own = estimate_of(self, each->test);
    const bool is_blind =
        isnan(own->margin) ? each->test->kind <= TERM_LESS_EQUAL : own->is_tie && own->margin != 0 && !is_at_tie;
    if (is_blind && own->influence > 0) return true;
  }
  return false;
}

static outcome compare_sides(sampler *self, bool is_at_tie) {
  if (has_accidental_root(self)) return MEANINGLESS;
  outcome found = AGREE;
  for (int c = 0; c < self->flux->here.count; c++) {
    estimate *here = estimate_of(self, self->flux->here.items[c]),
             *there = estimate_of(self, self->flux->there.items[c]);
    const double tolerance = tolerated_errors * (here->slack + there->slack) + 1e-290;
    if (!isfinite(here->value + there->value + tolerance)) return MEANINGLESS;
    if (fabs(here->value + there->value) > tolerance) found = DIFFER;
    here->influence = there->influence = 1 / tolerance;
  }
  trace_influence(&self->terms);
  if (is_steered_blindly(self, is_at_tie)) return MEANINGLESS;
  note_shown(&self->terms, is_at_tie);
  return found;
}

static void remember(sampler *self, const double *point) {
  PUSH(self->valid, copy_of(self, point));
  EACH (each, self->borders) {
    const estimate *own = estimate_of(self, each->test);
    if (own->influence > 0 && !own->is_tie) each->ends[own->margin > 0] = self->valid.items[self->valid.count - 1];
    each->ties += own->influence > 0 && own->is_tie;
  }
}

// Bisects between a border's ends, and leaves the last point in `room`, which is for four. False if the margin jumps,
// as it does at the tie of an earlier comparison.
static bool find_tie(sampler *self, const border *line, double *room) {
  const size_t count = self->flux->variable_count, bytes = count * sizeof *room;
  double *ends[] = {memcpy(room + count, line->ends[0], bytes), memcpy(room + 2 * count, line->ends[1], bytes)};
  double *middle = room, *sizes = room + 3 * count;
  for (size_t v = 0; v < count; v++) sizes[v] = fmax(fabs(ends[0][v]), fabs(ends[1][v]));
  for (int halving = 0; halving < MOST_HALVINGS; halving++) {
    for (size_t v = 0; v < count; v++) middle[v] = (ends[0][v] + ends[1][v]) / 2;
    if (self->flux->dim == 1) middle[0] = line->ends[0][0]; // a line has no normal between 1 and -1
    normalize(self, middle);
    evaluate(self, middle, sizes);
    const double margin = estimate_of(self, line->test)->margin;
    if (!(fabs(margin) > 2)) return true;
    memcpy(ends[margin > 0], middle, bytes);
  }
  return false;
}

// Time after time the margin may jump, or something else decide at the tie. Then there is none that matters.
static outcome compare_at_tie(sampler *self, border *line, double *room) {
  line->searches++;
  const bool is_tie = find_tie(self, line, room);
  if (isnan(estimate_of(self, line->test)->margin)) return MEANINGLESS;
  const outcome found = compare_sides(self, true);
  if (found == AGREE) remember(self, room);
  line->ties += (found == AGREE || !is_tie) && line->searches > MOST_TIE_SEARCHES / 2;
  return is_tie ? found : MEANINGLESS;
}

// Sampling ------------------------------------------------------------------------------------------------------------

static sampler start_sampler(const two_sides *flux) {
  sampler self = {flux, start_estimates(all_terms(LIST_OF(output_list, term_list, flux->here, flux->there)))};
  EACH (each, self.terms.order) {
    if (has_margin(*each)) PUSH(self.borders, (border){*each});
    if ((*each)->kind == TERM_CONSTANT && isnormal((*each)->constant)) PUSH(self.constants, fabs((*each)->constant));
  }
  return self;
}

// Most searches are kept for when the values have signs.
static bool wants_search(const border *line, int number) {
  const int most = number < TAME_SAMPLES ? MOST_TIE_SEARCHES / 20 : MOST_TIE_SEARCHES;
  return line->ends[0] && line->ends[1] && line->ties < TIES_WANTED && line->searches < most;
}

// A term that is the same on both sides is like a variable: once it has been seen in a result, its
// parts need not be.
static verdict judge_coverage(const sampler *self) {
  if (!self->valid.count) return (verdict){UNSURE, self->flux->here.items[0]};
  const table symmetric = find_symmetric_terms(self->flux);
  EACH (each, self->borders)
    if (each->ties < TIES_WANTED && !TABLE_FIND(&symmetric, each->test)) return (verdict){UNSURE, each->test};
  for (int64_t k = self->terms.order.count - 1; k >= 0; k--) {
    const term *t = self->terms.order.items[k];
    if (!has_shown_all(&self->terms, t) && !(TABLE_FIND(&symmetric, t) && estimate_of(self, t)->was_visible))
      return (verdict){UNSURE, t};
  }
  return (verdict){OPPOSITE};
}

verdict sample_two_sides(const two_sides *flux) {
  sampler self = start_sampler(flux);
  EACH (each, self.terms.order)
    if (is_opaque(*each)) return (verdict){UNSURE, *each}; // no samples would reach every entry, or every turn
  double *room = NEW(double, 4 * (size_t)flux->variable_count);
  for (int number = 0; number < SAMPLES && self.operations < MOST_OPERATIONS; number++) {
    draw_point(&self, number, room);
    evaluate(&self, room, room);
    const outcome found = compare_sides(&self, false);
    if (found == DIFFER) return (verdict){NOT_OPPOSITE};
    if (found == AGREE) remember(&self, room);
    EACH (each, self.borders) {
      if (!wants_search(each, number) || self.operations >= MOST_OPERATIONS) continue;
      if (compare_at_tie(&self, each, room) == DIFFER) return (verdict){NOT_OPPOSITE_AT_TIE, each->test};
      each->ends[each->searches % 2] = NULL;
    }
  }
  return judge_coverage(&self);
}
