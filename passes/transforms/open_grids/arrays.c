#include "transforms/open_grids/arrays.h"

#include <math.h>

#include "element/points.h"

scaled entry_at(const term_array *array, exponents at) {
  const int64_t place = unboxed(TABLE_FIND(&array->place_of, at));
  return place < 0 ? (scaled){0} : array->entries.items[place].value;
}

void add_to_entry(formula *in, term_array *array, exponents at, scaled added) {
  if (!added.of || (is_too_long(in) && !added.of->is_truth)) return;
  void **place = TABLE_SLOT(&array->place_of, at);
  if (!*place) {
    *place = boxed(array->entries.count);
    PUSH(array->entries, (array_entry){at});
  }
  scaled *sum = &array->entries.items[unboxed(*place)].value;
  *sum = scaled_sum(in, *sum, added);
}

term_array single_entry(formula *in, scaled value) {
  term_array array = {0};
  add_to_entry(in, &array, (exponents){0}, value);
  return array;
}

// One axis ------------------------------------------------------------------------------------------------------------

typedef struct {
  double *weights;  // they sum to 1
  dg_matrix values; // [point][exponent]
  double *triples;  // [a][b][c]: the rule's mean of p_a p_b p_c, with exact zeros
} line_rule;

// A basis may have more modes than a rule has points.
static int exponents_for(int n) { return DG_MAX(n, HIGHEST_MODAL_ORDER + 1); }

static line_rule make_rule(int n) {
  const dg_rule gauss = dg_line_rule(&compiler_arena, DG_GAUSS, n - 1);
  const line_rule rule = {NEW(double, n), dg_zeros(&compiler_arena, n, exponents_for(n)),
                          NEW(double, (size_t)n * n * n)};
  for (int q = 0; q < n; q++) {
    const double z = 2 * q + 1 == n ? 0 : gauss.points.entries[q];
    double *p = dg_row(rule.values, q), previous = 0, current = 1;
    for (int e = 0; e < rule.values.columns; e++) {
      p[e] = e == n ? 0 : sqrt(2 * e + 1) * current;
      const double next = ((2 * e + 1) * z * current - e * previous) / (e + 1);
      previous = current, current = next;
    }
    rule.weights[q] = gauss.weights.entries[q] / 2;
    for (int k = 0; k < n * n * n; k++) rule.triples[k] += rule.weights[q] * p[k / n / n] * p[k / n % n] * p[k % n];
  }
  for (int k = 0; k < n * n * n; k++)
    if (fabs(rule.triples[k]) < 1e-12) rule.triples[k] = 0;
  return rule;
}

static const line_rule *rule_of(int n) {
  void **known = TABLE_SLOT(memo_table("rules of cells"), n);
  if (!*known) *known = COPY(make_rule(n));
  return *known;
}

static exponents moved_to(exponents at, int axis, int index) {
  at.along[axis] = (uint8_t)index;
  return at;
}

// Where the lines along an axis start, for those that have an entry.
static mode_list lines_of(const term_array *array, int axis) {
  mode_list starts = {0};
  table seen = {0};
  EACH (each, array->entries) {
    const exponents start = moved_to(each->at, axis, 0);
    if (!TABLE_FIND(&seen, start)) PUSH(starts, start);
    *TABLE_SLOT(&seen, start) = &seen;
  }
  return starts;
}

// Mirrored points share the sum of the even modes, and that of the odd ones.
term_array evaluate_along(formula *in, const term_array *coefficients, int axis, int n) {
  const dg_matrix p = rule_of(n)->values;
  term_array values = {0};
  EACH (start, lines_of(coefficients, axis))
    for (int q = n / 2; q < n; q++) {
      scaled sums[2] = {0};
      for (int e = 0; e < p.columns; e++)
        sums[e % 2] =
            scaled_sum(in, sums[e % 2], times(dg_row(p, q)[e], entry_at(coefficients, moved_to(*start, axis, e))));
      add_to_entry(in, &values, moved_to(*start, axis, q), scaled_sum(in, sums[0], sums[1]));
      if (2 * q + 1 > n)
        add_to_entry(in, &values, moved_to(*start, axis, n - 1 - q), scaled_sum(in, sums[0], times(-1, sums[1])));
    }
  return values;
}

term_array fit_along(formula *in, const term_array *values, int axis, int n) {
  const line_rule *rule = rule_of(n);
  term_array coefficients = {0};
  EACH (start, lines_of(values, axis))
    for (int q = n / 2; q < n; q++) {
      const scaled own = entry_at(values, moved_to(*start, axis, q)),
                   mirrored = 2 * q + 1 > n ? entry_at(values, moved_to(*start, axis, n - 1 - q)) : (scaled){0};
      const scaled parts[] = {scaled_sum(in, own, mirrored), scaled_sum(in, own, times(-1, mirrored))};
      for (int e = 0; e < n; e++)
        add_to_entry(in, &coefficients, moved_to(*start, axis, e),
                     times(rule->weights[q] * dg_row(rule->values, q)[e], parts[e % 2]));
    }
  return coefficients;
}

double value_at_end(int exponent, bool is_upper) {
  return (is_upper || exponent % 2 == 0 ? 1 : -1) * sqrt(2 * exponent + 1);
}

term_array trace_along(formula *in, const term_array *coefficients, int axis, bool is_upper) {
  term_array trace = {0};
  EACH (each, coefficients->entries)
    add_to_entry(in, &trace, moved_to(each->at, axis, 0),
                 times(value_at_end(each->at.along[axis], is_upper), each->value));
  return trace;
}

double derivative_entry(int higher, int lower) {
  return higher > lower && (higher - lower) % 2 ? sqrt((2 * higher + 1) * (2 * lower + 1)) : 0;
}

// Products ------------------------------------------------------------------------------------------------------------

typedef struct {
  coupling_list found;
  exponents weight, field;
  int n;
  const double *triples;
} coupler;

static void couple_from(coupler *self, coupling so_far, int axis) {
  while (axis < MOST_MODAL_AXES && (!self->weight.along[axis] || !self->field.along[axis])) {
    so_far.result.along[axis] = self->weight.along[axis] + self->field.along[axis];
    axis++;
  }
  if (axis >= MOST_MODAL_AXES) {
    PUSH(self->found, so_far);
    return;
  }
  const double *means =
      self->triples + (ptrdiff_t)(self->weight.along[axis] * self->n + self->field.along[axis]) * self->n;
  for (int e = 0; e < self->n; e++)
    if (means[e] != 0)
      couple_from(self,
                  (coupling){moved_to(so_far.result, axis, e), so_far.weight, so_far.field, so_far.constant * means[e]},
                  axis + 1);
}

coupling_list couplings_of(const term_array *weight, const term_array *field, int n, int64_t most) {
  coupler self = {.n = n, rule_of(n)->triples};
  for (int j = 0; j < field->entries.count; j++)
    for (int i = 0; i < weight->entries.count; i++) {
      self.weight = weight->entries.items[i].at, self.field = field->entries.items[j].at;
      couple_from(&self, (coupling){.weight = i, j, 1}, 0);
      if (self.found.count > most) return (coupling_list){0};
    }
  return self.found;
}

// The weight's terms are added up first, into the entries of a matrix. Many of those are equal, and so are one term.
term_array multiply_coupled(formula *in, const term_array *weight, const term_array *field, coupling_list couplings) {
  const double common = weight->entries.items[0].value.scale * field->entries.items[0].value.scale,
               scale = common != 0 ? fabs(common) : 1;
  term_array product = {0};
  for (const coupling *next = couplings.items, *end = next + couplings.count; next < end;) {
    const int j = next->field;
    term_array column = {0};
    for (; next < end && next->field == j; next++)
      add_to_entry(in, &column, next->result, times(next->constant, weight->entries.items[next->weight].value));
    const scaled own = field->entries.items[j].value;
    EACH (each, column.entries) {
      const scaled entry = as_scaled(in, applied(in, times(own.scale / scale, each->value)));
      add_to_entry(in, &product, each->at, scaled_product(in, entry, (scaled){scale, own.of}));
    }
  }
  return product;
}
