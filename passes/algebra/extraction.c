#include <math.h>
#include <string.h>

#include "algebra/polynomials.h"
#include "analysis/cost.h"

// Each round looks at every pair of monomials in every sum. This bounds the looks, and so the time on a huge formula.
enum { MOST_LOOKS = 4000000, MOST_LOOKS_IN_A_ROUND = 60000 };

// first + second, or just `first` if it is a product of two.
typedef struct {
  monomial first, second;
  bool is_sum;
} divisor;

typedef struct {
  uint64_t hash;
  int round;
  double saving;
} tally;

typedef struct {
  tally *tallies; // open addressing; those of an earlier round are free
  size_t mask;
  int round;
  divisor best;
  double best_saving;
} census;

static int literals_in(const monomial *m) { return m->count + (fabs(m->coefficient) != 1 || !m->count); }

// As one more term of a sum: an addition costs as much as a multiply-add, but runs on a pipe that is less busy.
static double cost_of(const monomial *m) { return literals_in(m) > 1 ? literals_in(m) - 1 : issue_of_addition; }

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

// Coefficients that differ only by rounding hash alike.
static uint64_t hash_monomial(uint64_t hash, const monomial *m) {
  uint64_t bits;
  memcpy(&bits, &m->coefficient, sizeof bits);
  hash = mix(hash, (bits + 4) >> 3);
  for (int f = 0; f < m->count; f++) hash = mix(hash, m->factors[f] + 1);
  return hash;
}

static uint64_t hash_divisor(const divisor *d) {
  return hash_monomial(hash_monomial(d->is_sum, &d->first), &d->second);
}

static void count_use(census *self, const divisor *d, double saving) {
  const uint64_t hash = hash_divisor(d);
  size_t at = hash & self->mask;
  while (self->tallies[at].round == self->round && self->tallies[at].hash != hash) at = (at + 1) & self->mask;
  tally *own = &self->tallies[at];
  if (own->round != self->round) {
    const double price = d->is_sum
                             ? cost_of(&d->first) + cost_of(&d->second) -
                                   issue_of_addition * (literals_in(&d->first) == 1 || literals_in(&d->second) == 1)
                             : 1;
    *own = (tally){hash, self->round, -price};
  }
  own->saving += saving;
  if (own->saving > self->best_saving + 1e-9) self->best = *d, self->best_saving = own->saving;
}

static bool precedes(const monomial *a, const monomial *b) {
  if (a->count != b->count) return a->count < b->count;
  for (int f = 0; f < a->count; f++)
    if (a->factors[f] != b->factors[f]) return a->factors[f] < b->factors[f];
  return false;
}

// Writes a + b as base * d, where a's part of d has the coefficient 1 or -1. False if that cannot be done safely.
static bool split_pair(const monomial *a, const monomial *b, monomial *base, divisor *d) {
  monomial x = {1}, y = {b->coefficient / a->coefficient};
  if (!isnormal((float)y.coefficient)) return false;
  *base = (monomial){a->coefficient};
  for (int i = 0, j = 0; i < a->count || j < b->count;) {
    const int from_a = i < a->count ? a->factors[i] : INT32_MAX, from_b = j < b->count ? b->factors[j] : INT32_MAX;
    add_factor(from_a == from_b ? base : from_a < from_b ? &x : &y, DG_MIN(from_a, from_b));
    i += from_a <= from_b, j += from_b <= from_a;
  }
  *d = precedes(&y, &x) ? (divisor){y, x, true} : (divisor){x, y, true};
  if (d->first.coefficient < 0) d->first.coefficient *= -1, d->second.coefficient *= -1, base->coefficient *= -1;
  return base->count < MOST_FACTORS;
}

// The product of literals i and j of a monomial. Literal -1 is the size of its coefficient.
static divisor product_of(const monomial *m, int i, int j) {
  return (divisor){i < 0 ? (monomial){fabs(m->coefficient), 1, {m->factors[j]}}
                         : (monomial){1, 2, {m->factors[i], m->factors[j]}}};
}

static int first_literal(const monomial *m) { return fabs(m->coefficient) == 1 || m->coefficient == 0 ? 0 : -1; }

static bool is_repeated(const monomial *m, int i, int j) {
  return (i > 0 && m->factors[i] == m->factors[i - 1]) || (j > i + 1 && m->factors[j] == m->factors[j - 1]);
}

static void survey(census *self, polynomial sum) {
  EACH (a, sum) {
    const double saving = sum.count == 1 || literals_in(a) > 2 ? 1 : 0.4;
    for (int i = first_literal(a); i < a->count; i++)
      for (int j = i + 1; j < a->count; j++)
        if (!is_repeated(a, i, j)) count_use(self, (divisor[]){product_of(a, i, j)}, saving);
    EACH (b, sum) {
      monomial base;
      divisor d;
      if (a == b || (b < a && fabs(a->coefficient) == fabs(b->coefficient)) || !split_pair(a, b, &base, &d)) continue;
      base.count++;
      // The first term of a sum needs no addition.
      const double plain =
          sum.count > 2
              ? 0
              : issue_of_addition * ((literals_in(&base) == 1) - (literals_in(a) == 1 || literals_in(b) == 1));
      count_use(self, &d, cost_of(a) + cost_of(b) - cost_of(&base) + plain);
    }
  }
}

static bool is_divisor(const divisor *a, const divisor *b) { return hash_divisor(a) == hash_divisor(b); }

static bool substitute_product(monomial *m, const divisor *product, int node) {
  for (int i = first_literal(m); i < m->count; i++)
    for (int j = i + 1; j < m->count; j++) {
      if (!is_divisor((divisor[]){product_of(m, i, j)}, product)) continue;
      monomial rest = {i < 0 ? copysign(1, m->coefficient) : m->coefficient};
      for (int f = 0; f < m->count; f++)
        if (f != i && f != j) add_factor(&rest, m->factors[f]);
      add_factor(&rest, node);
      *m = rest;
      return true;
    }
  return false;
}

static bool substitute(polynomial *sum, const divisor *chosen, int node) {
  EACH (a, *sum) {
    if (!chosen->is_sum && substitute_product(a, chosen, node)) return true;
    for (monomial *b = sum->items; chosen->is_sum && b < sum->items + sum->count; b++) {
      monomial base;
      divisor d;
      if (a == b || !split_pair(a, b, &base, &d) || !is_divisor(&d, chosen)) continue;
      add_factor(&base, node);
      *a = base;
      *b = sum->items[--sum->count];
      return true;
    }
  }
  return false;
}

static void extract(network *net, const divisor *chosen) {
  network_node added = {0};
  PUSH(added.sum, chosen->first);
  if (chosen->is_sum) PUSH(added.sum, chosen->second);
  EACH (node, net->nodes)
    while (substitute(&node->sum, chosen, (int)net->nodes.count)) added.location = node->location;
  PUSH(net->nodes, added);
}

static int64_t looks_in_a_round(const network *net) {
  int64_t looks = 0;
  EACH (node, net->nodes)
    EACH (m, node->sum) looks += node->sum.count + m->count * (m->count + 1) / 2;
  return looks;
}

void extract_common_factors(network *net) {
  const int64_t most = looks_in_a_round(net);
  if (most > MOST_LOOKS_IN_A_ROUND) return;
  census self = {.mask = 15};
  while ((int64_t)self.mask < 4 * most) self.mask = 2 * self.mask + 1;
  self.tallies = NEW(tally, self.mask + 1);
  for (int64_t spent = 0, looks = most; spent < MOST_LOOKS && looks < (int64_t)self.mask / 2;
       spent += looks, looks = looks_in_a_round(net)) {
    self.round++;
    self.best_saving = 0.01;
    EACH (node, net->nodes) survey(&self, node->sum);
    if (self.best_saving <= 0.01) return;
    extract(net, &self.best);
  }
}
