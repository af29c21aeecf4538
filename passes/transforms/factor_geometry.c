// Moves normals and metric terms through the sums of `@`, `dot` and element operators, so that outer(m, v) @ n becomes
// m * dot(v, n). Only a factor that several entries share is taken out, and whatever else an entry adds up stays in its
// brackets. Such a product was rounded anyway, so taking it out of a sum costs no accuracy. A difference is never taken
// apart: F(u) - F(u0) is written to cancel exactly.
#include <string.h>

#include "analysis/cost.h"
#include "analysis/metrics.h"
#include "editing.h"
#include "passes.h"
#include "target.h"

enum { MOST_ENTRIES = 3, MOST_ADDENDS = 12, DEEPEST = 6, MOST_TERMS_IN_ALL_TRIALS = 50000 };

// The sum of weights[j] * values[j], in which the weights are geometry.
typedef struct {
  int count;
  const term *weights[MOST_ENTRIES], *values[MOST_ENTRIES];
} contraction;

// Whether to look for factors in one vector of values, whatever weights it meets.
typedef struct {
  bool is_closed;
} choice;

typedef struct {
  formula *terms;
  bool moves_metric;
  table choice_of;
  LIST(choice *) choices;
} factorer;

static const term *unsigned_part(const term *t) { return t->kind == TERM_NEG ? t->operands[0] : t; }

static const term *negated_if(formula *in, bool is_negative, const term *t) {
  return is_negative ? term_unary(in, TERM_NEG, t) : t;
}

static void add_entry(contraction *sum, const term *weight, const term *value) {
  if (is_constant(value, 0)) return; // a weight is finite
  sum->weights[sum->count] = weight;
  sum->values[sum->count++] = value;
}

// Finding contractions ------------------------------------------------------------------------------------------------

static bool is_metric(const term *t) {
  const MlirOperation view = t->kind == TERM_INPUT ? ir_definer(t->field) : (MlirOperation){0};
  return kind_of(view) == OP_GEOMETRY && geometry_kind_of(view) == GEOMETRY_METRIC;
}

static bool is_normal(const term *t) {
  return is_metric(t) && site_of(t->field).faces && t->component + 1 < components_of(t->field);
}

static bool add_product(factorer *self, contraction *sum, const term *t, bool is_negative) {
  for (int i = 0; t->kind == TERM_MUL && sum->count < MOST_ENTRIES && i < 2; i++) {
    const term *weight = unsigned_part(t->operands[i]);
    if (!(self->moves_metric ? is_metric(weight) : is_normal(weight))) continue;
    add_entry(sum, weight, negated_if(self->terms, is_negative != (weight != t->operands[i]), t->operands[!i]));
    return true;
  }
  return false;
}

static bool read_contraction(factorer *self, contraction *sum, const term *t, bool is_negative, int depth) {
  if (!t->is_loose) return add_product(self, sum, t, is_negative);
  return depth < MOST_ENTRIES && read_contraction(self, sum, t->operands[0], is_negative, depth + 1) &&
         read_contraction(self, sum, t->operands[1], is_negative != (t->kind == TERM_SUB), depth + 1);
}

// Addends and their factors -------------------------------------------------------------------------------------------

typedef struct {
  const term *value;
  bool is_taken;
} addend;

// An entry is the sum of its addends, or minus that.
typedef struct {
  int count;
  bool is_negative;
  addend items[MOST_ADDENDS];
} addends;

// False if there are too many.
static bool add_addends(addends *found, const term *t, int depth) {
  if (depth > MOST_ADDENDS || found->count == MOST_ADDENDS) return false;
  if (t->kind == TERM_ADD)
    return add_addends(found, t->operands[0], depth + 1) && add_addends(found, t->operands[1], depth + 1);
  for (int k = 0; k < found->count; k++)
    if (found->items[k].value == t) return false; // they could not be told apart
  found->items[found->count++] = (addend){t};
  return true;
}

static addends addends_of(const term *value) {
  addends found = {.is_negative = value->kind == TERM_NEG};
  return add_addends(&found, unsigned_part(value), 0) ? found
                                                      : (addends){1, found.is_negative, {{unsigned_part(value)}}};
}

static const term *without_taken(formula *in, const addends *parts, const term *t) {
  for (int k = 0; k < parts->count; k++)
    if (parts->items[k].value == t) return parts->items[k].is_taken ? term_constant(in, 0) : t;
  const term *first = without_taken(in, parts, t->operands[0]);
  if (t->kind == TERM_NEG) return term_unary(in, TERM_NEG, first);
  return term_binary(in, TERM_ADD, first, without_taken(in, parts, t->operands[1]));
}

typedef struct {
  term_kind kind; // TERM_MUL or TERM_DIV
  const term *value;
} factor;

// What the factor applies to, or NULL if `t` lacks it.
static const term *cofactor_in(const term *t, factor shared) {
  if (t->kind != shared.kind) return NULL;
  if (t->operands[1] == shared.value) return t->operands[0];
  return t->kind == TERM_MUL && t->operands[0] == shared.value ? t->operands[1] : NULL;
}

// Scaling by a power of two is exact, so a sum of such products may cancel exactly, and is not taken apart.
static addend *find_multiple(addends *parts, factor shared) {
  for (addend *each = parts->items; each < parts->items + parts->count; each++)
    if (!each->is_taken && cofactor_in(each->value, shared) &&
        (parts->count == 1 || !is_power_of_two(each->value->operands[0])))
      return each;
  return NULL;
}

// The one that most entries have. Its value is NULL if no two have any.
static factor commonest_factor(addends *parts, int count) {
  factor best = {0};
  int most = 1;
  for (int j = 0; j < count; j++)
    for (int k = 0; k < parts[j].count; k++) {
      const term *t = parts[j].items[k].value;
      for (int i = t->kind == TERM_DIV; (t->kind == TERM_MUL || t->kind == TERM_DIV) && i < 2; i++) {
        const factor candidate = {t->kind, t->operands[i]};
        int entries = 0;
        for (int other = 0; other < count; other++) entries += find_multiple(&parts[other], candidate) != NULL;
        if (entries > most) best = candidate, most = entries;
      }
    }
  return best;
}

// Rewriting -----------------------------------------------------------------------------------------------------------

static const term *sum_plainly(formula *in, contraction sum) {
  const term *total = term_constant(in, 0);
  for (int j = 0; j < sum.count; j++)
    total = term_binary(in, sum.values[j]->kind == TERM_NEG ? TERM_SUB : TERM_ADD, total,
                        term_binary(in, TERM_MUL, sum.weights[j], unsigned_part(sum.values[j])));
  return total;
}

static bool is_closed(factorer *self, contraction sum) {
  void **known = TABLE_SLOT(&self->choice_of, sum.values);
  if (!*known) PUSH(self->choices, *known = NEW(choice, 1));
  return ((const choice *)*known)->is_closed;
}

static const term *contract(factorer *self, contraction sum, int depth);

// Takes the multiples of a factor out of the entries, and sums those alone.
static const term *contract_multiples(factorer *self, contraction sum, addends *parts, factor shared, int depth) {
  formula *in = self->terms;
  contraction multiples = {0}, cofactors = {0};
  for (int j = 0; j < sum.count; j++) {
    addend *found = find_multiple(&parts[j], shared);
    if (!found) continue;
    found->is_taken = true;
    add_entry(&multiples, sum.weights[j], negated_if(in, parts[j].is_negative, found->value));
    add_entry(&cofactors, sum.weights[j], negated_if(in, parts[j].is_negative, cofactor_in(found->value, shared)));
  }
  if (memcmp(multiples.values, sum.values, sizeof sum.values) != 0) return contract(self, multiples, depth + 1);
  const term *inner = contract(self, cofactors, depth + 1);
  return negated_if(in, inner->kind == TERM_NEG, term_binary(in, shared.kind, unsigned_part(inner), shared.value));
}

static const term *contract(factorer *self, contraction sum, int depth) {
  formula *in = self->terms;
  if (sum.count && sum.values[0]->kind == TERM_NEG) { // so that opposite sums share their terms
    for (int j = 0; j < sum.count; j++) sum.values[j] = term_unary(in, TERM_NEG, sum.values[j]);
    return term_unary(in, TERM_NEG, contract(self, sum, depth));
  }
  addends parts[MOST_ENTRIES];
  for (int j = 0; j < sum.count; j++) parts[j] = addends_of(sum.values[j]);
  factor shared = commonest_factor(parts, sum.count);
  if (!shared.value || depth > DEEPEST || is_closed(self, sum)) return sum_plainly(in, sum);

  term_list groups = {0};
  for (; shared.value; shared = commonest_factor(parts, sum.count))
    PUSH(groups, contract_multiples(self, sum, parts, shared, depth));
  contraction rest = {0};
  for (int j = 0; j < sum.count; j++) add_entry(&rest, sum.weights[j], without_taken(in, &parts[j], sum.values[j]));
  const term *total = sum_plainly(in, rest);
  EACH (group, groups) total = term_binary(in, TERM_ADD, total, *group);
  return total;
}

// Choosing ------------------------------------------------------------------------------------------------------------

typedef struct {
  factorer *owner;
  table is_whole; // the terms that are more than a partial sum
} trial;

static const term *factor_if_contraction(void *context, const term *old, const term *rebuilt) {
  const trial *self = context;
  contraction sum = {0};
  const bool is_contraction =
      old->is_loose && TABLE_FIND(&self->is_whole, old) && read_contraction(self->owner, &sum, rebuilt, false, 0);
  return is_contraction ? contract(self->owner, sum, 0) : rebuilt;
}

static trial prepare_trials(factorer *self, term_list roots, term_list order) {
  trial made = {self};
  EACH (root, roots) *TABLE_SLOT(&made.is_whole, *root) = self;
  EACH (each, order)
    for (int i = 0; !(*each)->is_loose && i < term_infos[(*each)->kind].arity; i++)
      *TABLE_SLOT(&made.is_whole, (*each)->operands[i]) = self;
  return made;
}

// A factor is worth taking out only if the products are not needed for something else. So everything is opened at
// first, and then each choice is reversed in turn, and kept so if the whole map gains.
static term_list factor_contractions(formula *terms, term_list roots, bool moves_metric) {
  const term_list order = terms_in_order(roots);
  factorer self = {terms, moves_metric};
  trial trials = prepare_trials(&self, roots, order);
  term_list best = rewrite_terms(terms, roots, factor_if_contraction, &trials);
  double least = cost_of_terms(best).issue;
  for (int64_t tried = 0, untried = self.choices.count; untried && tried * order.count < MOST_TERMS_IN_ALL_TRIALS;
       tried++) {
    choice *reversed = self.choices.items[tried % self.choices.count];
    reversed->is_closed = !reversed->is_closed;
    const term_list candidate = rewrite_terms(terms, roots, factor_if_contraction, &trials);
    const double cost = cost_of_terms(candidate).issue;
    if (cost < least - 0.01)
      best = candidate, least = cost, untried = self.choices.count;
    else
      reversed->is_closed = !reversed->is_closed, untried--;
  }
  return least < cost_of_terms(roots).issue ? best : roots;
}

// Scales --------------------------------------------------------------------------------------------------------------

typedef struct {
  formula *terms;
  table uses;
} scaler;

static bool is_half_of(const term *t) { return t->kind == TERM_MUL && is_constant(t->operands[0], 0.5); }

static bool is_area(const term *t) { return is_metric(t) && site_of(t->field).faces && !is_normal(t); }

// The minus in -div(...) goes to the factor that the components share, and the half of a mean flux to the face's area.
static const term *scale_shared_factor(void *context, const term *old, const term *rebuilt) {
  const scaler *self = context;
  formula *in = self->terms;
  if (old->kind == TERM_NEG && old->operands[0]->kind == TERM_MUL && rebuilt->kind == TERM_NEG) {
    const term *const *factors = rebuilt->operands[0]->operands;
    for (int i = 0; rebuilt->operands[0]->kind == TERM_MUL && i < 2; i++)
      if (factors[i]->kind == TERM_INPUT && use_count(&self->uses, factors[i]) > 1)
        return term_binary(in, TERM_MUL, term_unary(in, TERM_NEG, factors[i]), factors[!i]);
  }
  for (int i = 0; rebuilt->kind == TERM_MUL && i < 2; i++) {
    const term *area = rebuilt->operands[i], *flux = rebuilt->operands[!i];
    if (is_area(area) && is_half_of(flux))
      return term_binary(in, TERM_MUL, term_binary(in, TERM_MUL, flux->operands[0], area), flux->operands[1]);
  }
  return rebuilt;
}

static term_list share_scales(formula *terms, term_list roots) {
  scaler self = {terms, count_uses(terms_in_order(roots), roots)};
  const term_list candidate = rewrite_terms(terms, roots, scale_shared_factor, &self);
  return cost_of_terms(candidate).issue < cost_of_terms(roots).issue ? candidate : roots;
}

static term_list move_normals(formula *terms, term_list roots) {
  return share_scales(terms, factor_contractions(terms, roots, false));
}

static term_list move_all(formula *terms, term_list roots) {
  return share_scales(terms, factor_contractions(terms, roots, true));
}

// A normal is no longer than 1. Metric terms have the mesh's units, for which only f64 has the range to spare.
static bool run(MlirOperation kernel, bool option) {
  (void)option;
  const bool has_range = target_of(kernel).real_bytes == sizeof(double);
  EACH_OP (op, ir_body(kernel))
    if (kind_of(op) == OP_MAP && site_of(ir_result(op, 0)).space && space_of(op, ir_result(op, 0))->nodal)
      transform_bodies(op, !reads_metric(op) ? share_scales : has_range ? move_all : move_normals);
  return true;
}

const pass factor_geometry_pass = {"dg-factor-geometry",
                                   "Take common factors out of sums over normals and metric terms",
                                   .needs = MATHEMATICAL, .run_on_kernel = run};
