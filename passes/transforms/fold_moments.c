// Takes the quadrature points out of a moment. If what is integrated or projected is a polynomial in the coordinates
// times modal fields, with coefficients that are constant in an item, then evaluation, each monomial and the weights
// fold into one sparse matrix from modes to modes. The matrices are summed with the rule's own points, so the answer is
// the same even where the rule is not exact. Anything else, such as a product of two fields, stays at the points.
// The factors of a field are applied to its moment in the order in which they were written, so none overflows sooner.
#include <string.h>

#include "analysis/naming.h"
#include "editing.h"
#include "matrices/legendre.h"
#include "passes.h"
#include "support/text.h"
#include "transforms/expand_operators/modal_operators.h"

// A higher power, once multiplied out, would lose accuracy to cancellation.
enum { HIGHEST_POWER = 6, MOST_SUMMANDS = 128, MOST_TERMS = 2000 };

// coefficient * monomial * source, where a null source stands for 1.
typedef struct {
  const term *coefficient, *source; // the second is a component of a modal field
  exponents monomial;
} summand;

typedef LIST(summand) expansion;

typedef struct {
  MlirOperation op;
  const space_info *rule;
  formula terms;
  table expansion_of; // term -> expansion; absent if it has none
  table *moments;     // of the kernel
  table moment_of;    // a term and a monomial -> the term for the moment of their product
  table is_moment;    // the inputs that are
} folder;

// Expanding -----------------------------------------------------------------------------------------------------------

static const expansion *expansion_of(const folder *self, const term *t) { return TABLE_FIND(&self->expansion_of, t); }

static expansion only(summand one) {
  expansion made = {0};
  PUSH(made, one);
  return made;
}

static bool is_coefficient(const expansion *of) {
  return of->count == 1 && !of->items[0].source && !memcmp(&of->items[0].monomial, &(exponents){0}, sizeof(exponents));
}

static void add_summand(formula *in, expansion *sum, summand added) {
  EACH (each, *sum) {
    if (each->source != added.source || memcmp(&each->monomial, &added.monomial, sizeof added.monomial) != 0) continue;
    each->coefficient = term_binary(in, TERM_ADD, each->coefficient, added.coefficient);
    return;
  }
  PUSH(*sum, added);
}

static void add_scaled(formula *in, expansion *sum, const expansion *added, term_kind how, const term *factor) {
  EACH (each, *added)
    add_summand(in, sum, (summand){term_binary(in, how, each->coefficient, factor), each->source, each->monomial});
}

// These are empty if the term has no expansion.
static expansion product_of(formula *in, const expansion *a, const expansion *b) {
  expansion product = {0};
  EACH (x, *a)
    EACH (y, *b) {
      summand both = {term_binary(in, TERM_MUL, x->coefficient, y->coefficient), x->source ? x->source : y->source};
      bool fits = !(x->source && y->source) && product.count <= MOST_SUMMANDS;
      for (int axis = 0; axis < MOST_MODAL_AXES; axis++) {
        both.monomial.along[axis] = x->monomial.along[axis] + y->monomial.along[axis];
        fits &= both.monomial.along[axis] <= HIGHEST_POWER;
      }
      if (!fits) return (expansion){0};
      add_summand(in, &product, both);
    }
  return product;
}

static expansion expand_input(folder *self, const term *t) {
  const MlirOperation writer = ir_definer(t->field);
  summand made = {term_constant(&self->terms, 1)};
  if (site_of(t->field).space != self->rule->name) return only((summand){t});
  if (kind_of(writer) == OP_COORDS) {
    made.monomial.along[t->component] = 1;
    return only(made);
  }
  if (kind_of(writer) != OP_INTERP || is_kept_apart(placement_of(writer)) ||
      !is_modal(space_of(writer, ir_operand(writer, 0))))
    return (expansion){0};
  made.source = term_input(&self->terms, ir_operand(writer, 0), t->component);
  return only(made);
}

static expansion expand_term(folder *self, const term *t) {
  if (t->kind == TERM_INPUT) return expand_input(self, t);
  formula *in = &self->terms;
  const expansion *operands[3] = {0};
  bool is_constant_in_item = true;
  for (int i = 0; i < term_infos[t->kind].arity; i++) {
    operands[i] = expansion_of(self, t->operands[i]);
    if (!operands[i]) return (expansion){0};
    is_constant_in_item &= is_coefficient(operands[i]);
  }
  if (is_constant_in_item) return only((summand){t});
  expansion made = {0};
  const term *one = term_constant(in, 1), *minus_one = term_constant(in, -1);
  if (t->kind == TERM_NEG) add_scaled(in, &made, operands[0], TERM_MUL, minus_one);
  if (!operands[1]) return made;
  if (t->kind == TERM_MUL) return product_of(in, operands[0], operands[1]);
  if (t->kind == TERM_DIV && is_coefficient(operands[1])) add_scaled(in, &made, operands[0], TERM_DIV, t->operands[1]);
  if (t->kind != TERM_ADD && t->kind != TERM_SUB) return made;
  add_scaled(in, &made, operands[0], TERM_MUL, one);
  add_scaled(in, &made, operands[1], TERM_MUL, t->kind == TERM_ADD ? one : minus_one);
  return made;
}

// The integrand, with the maps that lead to it at the points inlined.
static term_list integrand_of(folder *self) {
  const MlirValue input = ir_operand(self->op, 0);
  table is_needed = {0};
  op_list maps = {0};
  *TABLE_SLOT(&is_needed, input) = &is_needed;
  const op_list ops = ir_ops(mlirOperationGetBlock(self->op));
  for (int64_t k = ops.count - 1; k >= 0; k--) {
    const MlirOperation map = ops.items[k];
    if (kind_of(map) != OP_MAP || is_kept_apart(placement_of(map))) continue;
    const value_list results = ir_results(map), operands = ir_operands(map);
    bool is_read = false;
    EACH (result, results) is_read |= TABLE_FIND(&is_needed, *result) && site_of(*result).space == self->rule->name;
    if (!is_read) continue;
    PUSH(maps, map);
    EACH (operand, operands) *TABLE_SLOT(&is_needed, *operand) = &is_needed;
  }
  bindings bound = {0};
  term_list integrand = term_inputs(&self->terms, input);
  for (int64_t k = maps.count - 1; k >= 0; k--) {
    const output_list outputs = read_map(&self->terms, maps.items[k], &bound);
    for (int r = 0; r < outputs.count; r++) {
      bind_field(&bound, ir_result(maps.items[k], r), outputs.items[r]);
      if (mlirValueEqual(ir_result(maps.items[k], r), input)) integrand = outputs.items[r];
    }
  }
  return integrand;
}

static bool expand_all(folder *self, term_list roots) {
  const term_list order = terms_in_order(roots);
  if (order.count > MOST_TERMS) return false;
  EACH (each, order) {
    const expansion made = expand_term(self, *each);
    if (!made.count || made.count > MOST_SUMMANDS) return false;
    *TABLE_SLOT(&self->expansion_of, *each) = COPY(made);
  }
  return true;
}

// Folding -------------------------------------------------------------------------------------------------------------

// One monomial's moment of one field. Moments of different integrands share these.
typedef struct {
  sparse_matrix matrix;
  MlirValue value; // null until it is needed
} moment;

static moment *find_moment(const folder *self, summand of) {
  const space_info *onto = space_of_parts(self->op);
  const MlirValue source = of.source ? of.source->field : (MlirValue){0};
  uintptr_t key[4] = {(uintptr_t)source.ptr, (uintptr_t)self->rule->name, (uintptr_t)onto->name};
  memcpy(&key[3], &of.monomial, sizeof of.monomial);
  void **known = TABLE_SLOT(self->moments, key);
  if (*known) return *known;
  const space_info *from = source.ptr ? space_of(self->op, source) : self->rule->domain;
  const axis_product matrix = moment_between(from, onto, self->rule, of.monomial);
  return *known = COPY((moment){multiplied_out(&matrix)});
}

// Against evaluating one field at the points and integrating each component, axis by axis.
static bool is_cheaper_folded(const folder *self, term_list integrand) {
  int64_t cost = 0;
  EACH (root, integrand)
    EACH (each, *expansion_of(self, *root)) {
      const moment *own = find_moment(self, *each);
      cost += sparse_row_count(&own->matrix) + (own->value.ptr ? 0 : own->matrix.columns.count);
    }
  return cost <= (integrand.count + 1) * self->rule->points * (self->rule->basis.dim + 2) * self->rule->axis_points;
}

static const term *moment_term(folder *self, summand of) {
  moment *own = find_moment(self, of);
  if (!own->value.ptr) {
    const builder at = ir_before(self->op);
    const term *one = term_constant(&self->terms, 1);
    const MlirValue source = of.source ? spread_over(&at, of.source->field, self->rule->domain->name)
                                       : build_single_map(&at, (site){self->rule->domain->name}, (term_list){&one, 1});
    own->value = build_sparse(&at, OP_SPARSE, &own->matrix, source, (MlirValue){0}, site_of_parts(self->op));
    set_name(own->value,
             of.source && name_of(of.source->field) ? format("moments of %s", name_of(of.source->field)) : NULL);
  }
  const term *made = term_input(&self->terms, own->value, of.source ? of.source->component : 0);
  *TABLE_SLOT(&self->is_moment, made) = own;
  return made;
}

static bool has_field(const folder *self, const term *t) {
  EACH (each, *expansion_of(self, t))
    if (each->source) return true;
  return false;
}

static exponents product_of_monomials(exponents a, exponents b) {
  for (int axis = 0; axis < MOST_MODAL_AXES; axis++) a.along[axis] += b.along[axis];
  return a;
}

static const term *moment_of(folder *self, const term *t, exponents weight);

// Of a polynomial times `field`, or without one, of the summands themselves.
static const term *moment_by_summands(folder *self, const term *polynomial, const term *field, exponents weight) {
  formula *in = &self->terms;
  const term *sum = term_constant(in, 0);
  EACH (each, *expansion_of(self, polynomial)) {
    const exponents monomial = product_of_monomials(each->monomial, weight);
    const term *part = field ? moment_of(self, field, monomial)
                             : moment_term(self, (summand){.source = each->source, .monomial = monomial});
    sum = term_binary(in, TERM_ADD, sum, term_binary(in, TERM_MUL, each->coefficient, part));
  }
  return sum;
}

static const term *moment_afresh(folder *self, const term *t, exponents weight) {
  if (t->kind == TERM_INPUT || !has_field(self, t)) return moment_by_summands(self, t, NULL, weight);
  if (t->kind == TERM_MUL) {
    const bool field = has_field(self, t->operands[1]);
    return moment_by_summands(self, t->operands[!field], t->operands[field], weight);
  }
  const term *operands[3] = {moment_of(self, t->operands[0], weight), t->operands[1]};
  if (is_sum(t)) operands[1] = moment_of(self, t->operands[1], weight);
  return term_make(&self->terms, t->kind, operands);
}

static const term *moment_of(folder *self, const term *t, exponents weight) {
  uintptr_t key[2] = {(uintptr_t)t};
  memcpy(&key[1], &weight, sizeof weight);
  const term *made = TABLE_FIND(&self->moment_of, key);
  if (!made) made = moment_afresh(self, t, weight);
  *TABLE_SLOT(&self->moment_of, key) = (void *)made;
  return made;
}

typedef struct {
  formula *terms;
  table component_of;
  MlirValue stored;
} coefficient_store;

static const term *read_coefficient(void *context, const term *old, const term *rebuilt) {
  const coefficient_store *store = context;
  const int component = (int)unboxed(TABLE_FIND(&store->component_of, old));
  return component < 0 ? rebuilt : term_input(store->terms, store->stored, component);
}

// A coefficient is worked out once for an item, and not for each of its modes.
static term_list with_coefficients_stored(folder *self, term_list parts) {
  coefficient_store store = {&self->terms};
  table varies = {0};
  term_list computed = {0};
  EACH (each, terms_in_order(parts)) {
    const term *t = *each;
    bool does_vary = TABLE_FIND(&self->is_moment, t);
    for (int i = 0; i < term_infos[t->kind].arity; i++) does_vary |= TABLE_FIND(&varies, t->operands[i]) != NULL;
    if (!does_vary) continue;
    *TABLE_SLOT(&varies, t) = &varies;
    for (int i = 0; i < term_infos[t->kind].arity; i++) {
      const term *operand = t->operands[i];
      if (is_leaf(operand) || TABLE_FIND(&varies, operand) || TABLE_FIND(&store.component_of, operand)) continue;
      *TABLE_SLOT(&store.component_of, operand) = boxed(computed.count);
      PUSH(computed, operand);
    }
  }
  if (!computed.count) return parts;
  const builder at = ir_before(self->op);
  store.stored = build_single_map(&at, (site){self->rule->domain->name}, computed);
  set_name(store.stored, "coefficients of moments");
  return rewrite_terms(&self->terms, parts, read_coefficient, &store);
}

static bool fold(MlirOperation op, table *moments) {
  folder self = {op, space_of(op, ir_operand(op, 0)), {.location = mlirOperationGetLocation(op)}, .moments = moments};
  if (!self.rule->axis_points || space_of_parts(op)->axis_points || first_axis_in(space_of_parts(op), self.rule) < 0)
    return false;
  const term_list integrand = integrand_of(&self);
  if (!expand_all(&self, integrand) || !is_cheaper_folded(&self, integrand)) return false;
  term_list parts = {0};
  EACH (root, integrand) PUSH(parts, moment_of(&self, *root, (exponents){0}));
  parts = with_coefficients_stored(&self, parts);
  const builder at = ir_before(op);
  const MlirValue folded = sum_parts(op, build_single_map(&at, site_of_parts(op), parts));
  set_placement(ir_definer(folded), placement_of(op));
  replace_value(ir_result(op, 0), folded);
  return true;
}

static void run(MlirOperation kernel) {
  erase_dead_ops(kernel);
  table moments = {0};
  EACH_OP (op, ir_body(kernel))
    if ((kind_of(op) == OP_INTEGRAL || kind_of(op) == OP_PROJECT) && fold(op, &moments))
      kernel_note(kernel, "the moment at %s goes from modes to modes, without the points of %s", describe_place(op),
                  site_of(ir_operand(op, 0)).space);
  erase_dead_ops(kernel);
}

const pass fold_moments_pass = {"dg-fold-moments", "Take polynomial moments from modes to modes", .needs = MATHEMATICAL,
                                .rewrite = run};
