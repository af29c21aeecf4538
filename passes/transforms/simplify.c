// Makes the arithmetic of each map cheaper. Divisions by a constant, or by a value that is divided by more than once,
// become multiplications. Then sums of products are multiplied out and factored afresh, so that outer(m, v) @ n, say,
// becomes m * dot(v, n). A new form is kept only if it takes fewer instructions.
//
// In double precision, which has the range for it, two more changes shorten the longest chain: a product takes its
// latest factor last, and a division that would delay a root becomes a reciprocal.
#include <math.h>

#include "algebra/polynomials.h"
#include "analysis/cost.h"
#include "passes.h"
#include "target.h"
#include "transforms/editing.h"

// A larger formula has too many pairs of products to search, so opening it would only cost time and memory.
enum { MOST_ROUNDS = 3, MOST_TERMS = 10000 };

typedef struct {
  formula *terms;
  table divisions; // by each divisor
  table under_root;
} reciprocals;

// As in a sound speed, whose pressure has needed a division already. Then this one need not wait for that.
static bool delays_root(const reciprocals *self, const term *quotient) {
  if (!TABLE_FIND(&self->under_root, quotient)) return false;
  const int ready[] = {latency_of_terms((term_list){(const term **)&quotient->operands[0], 1}),
                       latency_of_terms((term_list){(const term **)&quotient->operands[1], 1})};
  return ready[0] >= ready[1] + latency_of(TERM_DIV);
}

static const term *multiply_instead(void *context, const term *old, const term *rebuilt) {
  const reciprocals *self = context;
  if (old->kind != TERM_DIV || rebuilt->kind != TERM_DIV) return rebuilt;
  const term *divisor = rebuilt->operands[1];
  // The reciprocal of a constant must be a normal number in single precision too.
  const bool is_worthwhile =
      divisor->kind == TERM_CONSTANT
          ? isnormal((float)(1 / divisor->constant))
          : unboxed(TABLE_FIND(&self->divisions, old->operands[1])) > 0 || delays_root(self, old);
  if (!is_worthwhile) return rebuilt;
  const term *reciprocal = term_binary(self->terms, TERM_DIV, term_constant(self->terms, 1), divisor);
  return term_binary(self->terms, TERM_MUL, rebuilt->operands[0], reciprocal);
}

static term_list share_reciprocals(formula *terms, term_list roots, bool has_range) {
  reciprocals self = {terms};
  const term_list order = terms_in_order(roots);
  EACH (each, order) {
    if ((*each)->kind == TERM_SQRT && has_range && order.count <= MOST_TERMS)
      *TABLE_SLOT(&self.under_root, (*each)->operands[0]) = &self;
    if ((*each)->kind != TERM_DIV) continue;
    void **count = TABLE_SLOT(&self.divisions, (*each)->operands[1]);
    *count = boxed(unboxed(*count) + 1);
  }
  return rewrite_terms(terms, roots, multiply_instead, &self);
}

static term_list refactor(formula *terms, term_list roots, bool has_range) {
  term_list best = roots;
  for (opening how_much = 0; how_much < OPENING_COUNT; how_much++) {
    network net = network_from_terms(roots, how_much);
    extract_common_factors(&net);
    const term_list candidate = network_to_terms(terms, &net, has_range);
    if (cost_of_terms(candidate).issue < cost_of_terms(best).issue) best = candidate;
  }
  return best;
}

static output_list simplify(formula *terms, output_list outputs, bool has_range) {
  term_list roots = share_reciprocals(terms, all_terms(outputs), has_range);
  const int rounds = terms_in_order(roots).count <= MOST_TERMS ? MOST_ROUNDS : 0;
  for (int round = 0; round < rounds; round++) {
    const term_list better = refactor(terms, roots, has_range);
    if (better.items == roots.items) break;
    roots = better;
  }
  return regroup_terms(roots, outputs);
}

static output_list simplify_f64(formula *terms, output_list outputs) { return simplify(terms, outputs, true); }
static output_list simplify_f32(formula *terms, output_list outputs) { return simplify(terms, outputs, false); }

static void simplify_loop(MlirOperation op, bool has_range) {
  recurrence loop = read_recurrence(&(formula){0}, op);
  term_list values = put_values(&loop);
  set_put_values(&loop, simplify(loop.terms, (output_list){&values, 1}, has_range).items[0]);
  rebuild_recurrence(op, &loop);
}

static bool run(MlirOperation kernel, bool option) {
  (void)option;
  if (!expect_no_chains(kernel, simplify_pass.name)) return false;
  const bool is_f64 = target_of(kernel).real_bytes == sizeof(double);
  EACH_OP (op, ir_body(kernel)) {
    if (kind_of(op) == OP_MAP)
      transform_bodies(op, is_f64 ? simplify_f64 : simplify_f32);
    else if (kind_of(op) == OP_RECURRENCE)
      simplify_loop(op, is_f64);
  }
  return true;
}

const pass simplify_pass = {"dg-simplify", "Share reciprocals and common factors in pointwise work",
                            .run_on_kernel = run};
