#include "algebra/polynomials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cost.h"

enum { MOST_MONOMIALS = 40, SHORT_SUM = 2 };

bool add_factor(monomial *into, int node) {
  if (into->count == MOST_FACTORS) return false;
  int at = into->count++;
  for (; at > 0 && into->factors[at - 1] > node; at--) into->factors[at] = into->factors[at - 1];
  into->factors[at] = node;
  return true;
}

// From terms ----------------------------------------------------------------------------------------------------------

typedef struct {
  network net;
  opening how_much;
  table uses, sum_of, node_of;
} opener;

// Like terms are gathered, unless that overflows single precision. A coefficient of zero stays, so that NaN still
// propagates.
static void add_monomial(polynomial *sum, monomial added, double sign) {
  added.coefficient *= sign;
  EACH (each, *sum) {
    if (each->count != added.count || memcmp(each->factors, added.factors, added.count * sizeof(int)) != 0) continue;
    if (isinf((float)(each->coefficient + added.coefficient))) continue;
    each->coefficient += added.coefficient;
    return;
  }
  PUSH(*sum, added);
}

static int node_for(opener *self, const term *t) {
  void **known = TABLE_SLOT(&self->node_of, t);
  if (!*known) {
    *known = boxed(self->net.nodes.count);
    PUSH(self->net.nodes, (network_node){.sum = *(polynomial *)TABLE_FIND(&self->sum_of, t), .location = t->location});
  }
  return (int)unboxed(*known);
}

static polynomial closed(opener *self, const term *t) {
  polynomial single = {0};
  PUSH(single, (monomial){1, 1, {node_for(self, t)}});
  return single;
}

// A difference of two plain values is often exact, and would not be once multiplied out.
static bool is_plain_difference(polynomial sum) {
  return sum.count == 2 && sum.items[0].count <= 1 && sum.items[1].count <= 1 &&
         (sum.items[0].coefficient * sum.items[1].coefficient < 0 || !sum.items[0].count || !sum.items[1].count);
}

static polynomial opened(opener *self, const term *t) {
  const polynomial *sum = TABLE_FIND(&self->sum_of, t);
  if (!sum || is_plain_difference(*sum) || 2 * sum->count > MOST_MONOMIALS) return closed(self, t);
  const int most_if_shared = self->how_much == OPEN_SHORT_SUMS ? SHORT_SUM : self->how_much == OPEN_SHARED_PRODUCTS;
  const bool may_open = t->kind == TERM_CONSTANT || use_count(&self->uses, t) == 1 || sum->count <= most_if_shared;
  return may_open ? *sum : closed(self, t);
}

// False if a product is too long, or its coefficient too extreme for single precision.
static bool multiply(polynomial a, polynomial b, polynomial *product) {
  *product = (polynomial){0};
  EACH (x, a)
    EACH (y, b) {
      monomial both = *x;
      both.coefficient *= y->coefficient;
      if (!isnormal((float)both.coefficient) && fabs(x->coefficient) != 1 && fabs(y->coefficient) != 1) return false;
      for (int f = 0; f < y->count; f++)
        if (!add_factor(&both, y->factors[f])) return false;
      add_monomial(product, both, 1);
    }
  return true;
}

static polynomial open_product(opener *self, const term *t) {
  const term *left = t->operands[0], *right = t->operands[1];
  polynomial a = opened(self, left), b = opened(self, right), product;
  if (a.count > 1 && b.count > 1) a = closed(self, left), b = closed(self, right);
  if (!multiply(a, b, &product)) multiply(closed(self, left), closed(self, right), &product);
  return product;
}

static polynomial open_sum(opener *self, const term *t) {
  polynomial sum = {0};
  for (int i = 0; i < term_infos[t->kind].arity; i++) {
    const polynomial part = opened(self, t->operands[i]);
    EACH (each, part) add_monomial(&sum, *each, t->kind == TERM_NEG || (t->kind == TERM_SUB && i == 1) ? -1 : 1);
  }
  return sum;
}

static void open_term(opener *self, const term *t) {
  polynomial *sum = NEW(polynomial, 1);
  if (t->kind == TERM_CONSTANT && !t->is_truth && isfinite(t->constant) && t->constant != 0)
    PUSH(*sum, (monomial){t->constant});
  else if (t->kind >= TERM_NEG && t->kind <= TERM_MUL)
    *sum = (t->kind == TERM_MUL ? open_product : open_sum)(self, t);
  if (sum->count) {
    *TABLE_SLOT(&self->sum_of, t) = sum;
    return;
  }
  network_node node = {t, .location = t->location};
  for (int i = 0; i < term_infos[t->kind].arity; i++) node.operands[i] = node_for(self, t->operands[i]);
  *TABLE_SLOT(&self->node_of, t) = boxed(self->net.nodes.count);
  PUSH(self->net.nodes, node);
}

network network_from_terms(term_list roots, opening how_much) {
  const term_list order = terms_in_order(roots);
  opener self = {.how_much = how_much, .uses = count_uses(order, roots)};
  EACH (each, order) open_term(&self, *each);
  EACH (root, roots) PUSH(self.net.roots, node_for(&self, *root));
  // A node's polynomial may be shared with the terms that opened it, and extraction edits it in place.
  EACH (node, self.net.nodes) {
    polynomial own = {0};
    EACH (each, node->sum) PUSH(own, *each);
    node->sum = own;
  }
  return self.net;
}

// Back to terms -------------------------------------------------------------------------------------------------------

typedef struct {
  const term *value;
  bool is_negative, is_product;
  int cycles; // until its latest factor is ready
} addend;

// A chain of multiply-adds is shortest if it starts from a plain positive value, and takes the latest inputs last.
static int compare_addends(const void *first, const void *second) {
  const addend *a = first, *b = second;
  if (a->is_product != b->is_product) return a->is_product - b->is_product;
  if (!a->is_product && a->is_negative != b->is_negative) return a->is_negative - b->is_negative;
  return a->cycles != b->cycles ? a->cycles - b->cycles : a->value->id - b->value->id;
}

typedef struct {
  const term *value; // NULL until it is made
  int cycles;        // from the inputs to it, roughly
} made_node;

// So the others are multiplied while the latest is on its way.
static void sort_by_readiness(monomial *product, const made_node *made) {
  int *factors = product->factors;
  for (int f = 1; f < product->count; f++)
    for (int at = f; at > 0 && made[factors[at]].cycles < made[factors[at - 1]].cycles; at--) {
      const int earlier = factors[at];
      factors[at] = factors[at - 1], factors[at - 1] = earlier;
    }
}

static addend monomial_to_term(formula *in, monomial product, const made_node *made, bool sorts_factors) {
  if (sorts_factors) sort_by_readiness(&product, made);
  addend own = {term_constant(in, fabs(product.coefficient)), product.coefficient < 0,
                product.count + (fabs(product.coefficient) != 1) > 1};
  for (int f = 0; f < product.count; f++) {
    own.value = term_binary(in, TERM_MUL, own.value, made[product.factors[f]].value);
    own.cycles = DG_MAX(own.cycles, made[product.factors[f]].cycles);
  }
  return own;
}

static made_node sum_to_term(formula *in, polynomial sum, const made_node *made, bool sorts_factors) {
  addend *addends = NEW(addend, sum.count);
  for (int m = 0; m < sum.count; m++) addends[m] = monomial_to_term(in, sum.items[m], made, sorts_factors);
  qsort(addends, sum.count, sizeof *addends, compare_addends);
  made_node total = {term_constant(in, 0)};
  for (int m = 0; m < sum.count; m++) {
    total.value = term_binary(in, addends[m].is_negative ? TERM_SUB : TERM_ADD, total.value, addends[m].value);
    total.cycles = DG_MAX(total.cycles, addends[m].cycles) + (m || addends[m].is_product ? latency_of(TERM_ADD) : 0);
  }
  return total;
}

static int first_unmade(const network_node *node, const made_node *made) {
  for (int i = 0; node->opaque && i < term_infos[node->opaque->kind].arity; i++)
    if (!made[node->operands[i]].value) return node->operands[i];
  EACH (each, node->sum)
    for (int f = 0; f < each->count; f++)
      if (!made[each->factors[f]].value) return each->factors[f];
  return -1;
}

static made_node node_to_term(formula *in, const network_node *node, const made_node *made, bool sorts_factors) {
  in->location = node->location;
  if (!node->opaque) return sum_to_term(in, node->sum, made, sorts_factors);
  const int arity = term_infos[node->opaque->kind].arity;
  const term *operands[3] = {node->opaque, node->opaque, node->opaque};
  int cycles = 0;
  for (int i = 0; i < arity && i < 3; i++) {
    operands[i] = made[node->operands[i]].value;
    cycles = DG_MAX(cycles, made[node->operands[i]].cycles + latency_of(node->opaque->kind));
  }
  return (made_node){arity ? term_make(in, node->opaque->kind, operands) : node->opaque, cycles};
}

term_list network_to_terms(formula *in, const network *net, bool sorts_factors) {
  made_node *made = NEW(made_node, net->nodes.count);
  term_list roots = {0};
  int_list path = {0};
  EACH (root, net->roots) {
    PUSH(path, *root);
    while (path.count) {
      const int top = path.items[path.count - 1], pending = first_unmade(&net->nodes.items[top], made);
      if (pending >= 0)
        PUSH(path, pending);
      else
        made[path.items[--path.count]] = node_to_term(in, &net->nodes.items[top], made, sorts_factors);
    }
    PUSH(roots, made[*root].value);
  }
  return roots;
}
