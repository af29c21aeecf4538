// Brings together the chains that can share a sweep. They come tier by tier, so a chain on another domain, or a
// collapse, would otherwise stand between two that wait only for each other's neighbours. A call stays where it is.
#include "analysis/sweeps.h"
#include "passes.h"

static bool makes_call(MlirOperation chain) { return ops_of_kind(chain, OP_CALL).count; }

static bool reads_from(MlirOperation later, MlirOperation chain) {
  EACH (step, steps_in(later))
    EACH (each, readings_by(*step))
      if (is_inside(chain, ir_definer(each->value))) return true;
  return false;
}

static bool overwrites_input_of(MlirOperation later, MlirOperation chain) {
  EACH (result, ir_results(later))
    EACH (written, parameters_ending_as(*result))
      EACH (each, readings_of(written->initial))
        if (is_inside(chain, each->step)) return true;
  return false;
}

static bool is_ready(op_list left, int64_t k) {
  const MlirOperation own = left.items[k];
  for (const MlirOperation *earlier = left.items; earlier < left.items + k; earlier++)
    if (makes_call(own) || makes_call(*earlier) || reads_from(own, *earlier) || overwrites_input_of(own, *earlier))
      return false;
  return true;
}

static bool continues_sweep(MlirOperation last, MlirOperation chain) {
  return last.ptr && can_be_in_lagged_sweep(last) && can_be_in_lagged_sweep(chain) &&
         chain_domain(chain) == chain_domain(last);
}

// Before a new sweep come the collapses, since it may overwrite what they read.
static int64_t choose_next(op_list left, MlirOperation last) {
  enum { FARTHEST = 16 };
  for (int wants_collapse = 0; wants_collapse < 2; wants_collapse++)
    for (int64_t k = 0; k < DG_MIN(left.count, FARTHEST); k++)
      if ((wants_collapse ? has_collapse(left.items[k]) : continues_sweep(last, left.items[k])) && is_ready(left, k))
        return k;
  return 0;
}

static bool has_exchange(op_list chains) {
  EACH (chain, chains)
    EACH_OP (op, ir_body(*chain))
      if (is_exchange(kind_of(op))) return true;
  return false;
}

static void run(MlirOperation kernel) {
  op_list left = chains_of(kernel);
  if (!has_exchange(left)) return;
  for (MlirOperation last = {0}; left.count; left.items++, left.count--) {
    int64_t k = choose_next(left, last);
    last = left.items[k];
    if (k) mlirOperationMoveBefore(last, left.items[0]);
    for (; k > 0; k--) left.items[k] = left.items[k - 1];
  }
}

const pass order_chains_pass = {"dg-order-chains", "Bring together the chains that can share a sweep",
                                .needs = SCHEDULED, .rewrite = run};
