#include "to_loops/pauses.h"

#include "analysis/arms.h"
#include "loops.h"

// In cycles.
static int latency_of(term_kind kind) {
  return kind >= TERM_POW                       ? 60
         : kind == TERM_SQRT                    ? 20
         : kind == TERM_DIV                     ? 13
         : kind == TERM_MUL || kind == TERM_FMA ? 4
                                                : 2;
}

static bool is_in_arm(const term_emitter *terms, const term *t) { return skipped_arm_of(TABLE_FIND(&terms->arms, t)); }

// Term -> the longest wait from its start to the end of the body, if arms are skipped. Gives the greatest of those.
static int64_t find_heights(const term_emitter *terms, term_list order, table *heights) {
  int64_t greatest = 0;
  for (int64_t k = order.count - 1; k >= 0; k--) {
    const term *t = order.items[k];
    if (is_leaf(t) || is_in_arm(terms, t)) continue;
    const int64_t height = DG_MAX(unboxed(TABLE_FIND(heights, t)), 0) + latency_of(t->kind);
    *TABLE_SLOT(heights, t) = boxed(height);
    for (int i = 0; i < term_infos[t->kind].arity; i++) {
      void **known = TABLE_SLOT(heights, t->operands[i]);
      *known = boxed(DG_MAX(unboxed(*known), height));
    }
    greatest = DG_MAX(greatest, height);
  }
  return greatest;
}

// Keeps the reals that the rest will read. It forgets all else, so that a condition is worked out again.
static term_list pause_terms(term_emitter *terms, term_list roots) {
  table is_known = {0}, is_kept = {0};
  const term_list order = terms_in_order(roots);
  EACH (each, order)
    if (TABLE_FIND(&terms->values, *each) && !(*each)->is_truth && !is_in_arm(terms, *each))
      *TABLE_SLOT(&is_known, *each) = &is_known;
  term_list read = {0}, kept = {0};
  const term_list left = further_terms(roots, &is_known);
  EACH (root, roots) PUSH(read, *root);
  EACH (each, left) {
    *TABLE_SLOT(&is_kept, *each) = &is_kept; // so that it is not
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++) PUSH(read, (*each)->operands[i]);
  }
  value_list values = {0};
  EACH (each, read) {
    if (TABLE_FIND(&is_kept, *each)) continue;
    *TABLE_SLOT(&is_kept, *each) = &is_kept;
    PUSH(kept, *each);
    PUSH(values, (MlirValue){TABLE_FIND(&terms->values, *each)});
  }
  values = build_pause(&terms->e->at, values);
  terms->values = (table){0};
  for (int k = 0; k < kept.count; k++) *TABLE_SLOT(&terms->values, kept.items[k]) = (void *)values.items[k].ptr;
  return left;
}

term_list emit_early_stages(term_emitter *terms, term_list roots, term_list order) {
  enum { CYCLES_OF_STAGE = 60, MOST_STAGES = 3, MOST_TERMS = 400 };
  table heights = {0};
  const int64_t whole = order.count <= MOST_TERMS ? find_heights(terms, order, &heights) : 0;
  const int64_t stages = DG_MIN(whole / CYCLES_OF_STAGE, MOST_STAGES);
  for (int64_t later = stages - 1; later > 0; later--) {
    EACH (each, order)
      if (!is_leaf(*each) && !(*each)->is_truth && !is_in_arm(terms, *each) &&
          unboxed(TABLE_FIND(&heights, *each)) > whole * later / stages)
        emit_terms_of(terms, *each);
    if (terms->values.count) order = pause_terms(terms, roots);
  }
  return order;
}
