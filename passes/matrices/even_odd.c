#include "matrices/even_odd.h"

#include <string.h>

#include "matrices/lines.h"
#include "matrices/reflection.h"
#include "support/table.h"

// A dense block, and how it meets the whole: the matrix is the sum over its parts of outputs^T core inputs.
typedef struct {
  dg_matrix outputs, core, inputs;
} part;

typedef LIST(part) part_list;

static dg_matrix times(dg_matrix a, dg_matrix b) { return dg_product(&compiler_arena, a, b); }
static dg_matrix transposed(dg_matrix a) { return dg_transpose(&compiler_arena, a); }

// A row for each sum (parity 1) or difference (-1) of mirrored values. With `is_mean`, each is divided by its length
// squared, which makes this the inverse of the other's transpose.
static dg_matrix folding(involution mirror, int count, double parity, bool is_mean) {
  dg_matrix rows = dg_zeros(&compiler_arena, count, count);
  rows.rows = 0;
  for (int i = 0; i < count; i++) {
    const int other = mirror.image[i];
    if (other < i || (other == i && mirror.sign[i] != parity)) continue;
    double *row = dg_row(rows, rows.rows++);
    row[i] = is_mean && other != i ? 0.5 : 1;
    row[other] = parity * mirror.sign[i] * row[i];
  }
  return rows;
}

static part half_of(const part *whole, reflection mirror, double parity) {
  const int rows = whole->core.rows, columns = whole->core.columns;
  const dg_matrix core = times(times(folding(mirror.rows, rows, parity, true), whole->core),
                               transposed(folding(mirror.columns, columns, parity, true)));
  return (part){times(folding(mirror.rows, rows, parity, false), whole->outputs), core,
                times(folding(mirror.columns, columns, parity, false), whole->inputs)};
}

// Costs are in cycles, of which each has room for two multiply-adds or loads, and one store.
static double cost_of_product(dg_matrix dense) { return dense.rows * (dense.columns / 2.0 + 1); }

static double cost_of_parts(part_list parts) {
  double cost = 0;
  EACH (each, parts)
    cost += cost_of_product(each->core) + (double)(count_nonzeros(each->inputs) + count_nonzeros(each->outputs)) / 2;
  return cost;
}

static part_list halved(part_list parts) {
  part_list halves = {0};
  EACH (whole, parts) {
    const reflection mirror = find_reflection(whole->core);
    if (!mirror.rows.image) PUSH(halves, *whole);
    for (int parity = 1; mirror.rows.image && parity >= -1; parity -= 2) {
      const part half = half_of(whole, mirror, parity);
      if (half.core.rows && half.core.columns) PUSH(halves, half);
    }
  }
  return halves;
}

static bool is_balanced(dg_matrix matrix, int most_imbalance) {
  const reflection mirror = find_reflection(matrix);
  if (!mirror.rows.image) return false;
  const dg_matrix balanced = balanced_part(matrix, mirror, most_imbalance);
  for (int64_t k = 0; k < (int64_t)matrix.rows * matrix.columns; k++)
    if (balanced.entries[k] != matrix.entries[k]) return false;
  return true;
}

// Empty if the matrix is best left whole. The user's is halved at most once, since each time costs a little accuracy.
static part_list decompose(dg_matrix matrix, bool is_own) {
  const double WORTH_THE_TROUBLE = 0.72; // the model leaves out the cache that folded values take
  part_list best = {0}, parts = {0};
  PUSH(parts, (part){dg_identity(&compiler_arena, matrix.rows), matrix, dg_identity(&compiler_arena, matrix.columns)});
  for (double cost = cost_of_product(matrix);; cost = cost_of_parts(parts)) {
    parts = halved(parts);
    if (!parts.count || cost_of_parts(parts) > WORTH_THE_TROUBLE * cost) return best;
    if (is_own) return parts;
    best = parts;
  }
}

// Many passes ask for the plan of one op.
static part_list remembered_parts(const line_pass *pass) {
  const bool is_own = pass->most_imbalance;
  if (is_own && !is_balanced(pass->matrix, pass->most_imbalance)) return (part_list){0};
  void **parts = slot_for_matrix(memo_table(is_own ? "own parts" : "parts"), pass->matrix);
  if (!*parts) *parts = COPY(decompose(pass->matrix, is_own));
  return *(const part_list *)*parts;
}

static dg_matrix stacked(dg_matrix top, dg_matrix bottom) {
  const dg_matrix both = dg_zeros(&compiler_arena, top.rows + bottom.rows, bottom.columns);
  for (int i = 0; i < both.rows; i++)
    memcpy(dg_row(both, i), i < top.rows ? dg_row(top, i) : dg_row(bottom, i - top.rows),
           both.columns * sizeof(double));
  return both;
}

static line_port add_work(contraction *plan, const line_pass *pass, int length) {
  const line_port port = {IN_WORK, plan->work_points, length};
  plan->work_points += pass->outer * length * pass->inner;
  return port;
}

static void add_decomposed(contraction *plan, const line_pass *whole, part_list parts) {
  line_pass fold = {whole->outer, whole->inner, whole->sources, .most_imbalance = whole->most_imbalance},
            unfold = {whole->outer, whole->inner, .most_imbalance = whole->most_imbalance};
  EACH (each, parts) {
    fold.matrix = stacked(fold.matrix, each->inputs);
    unfold.matrix = stacked(unfold.matrix, each->outputs);
    PUSH(fold.targets, add_work(plan, whole, each->core.columns));
    PUSH(unfold.sources, add_work(plan, whole, each->core.rows));
  }
  PUSH(plan->passes, fold);
  for (int k = 0; k < parts.count; k++)
    PUSH(plan->passes, (line_pass){whole->outer,
                                   whole->inner,
                                   {&fold.targets.items[k], 1},
                                   {&unfold.sources.items[k], 1},
                                   parts.items[k].core,
                                   .most_imbalance = whole->most_imbalance});
  unfold.targets = whole->targets;
  unfold.matrix = transposed(unfold.matrix);
  PUSH(plan->passes, unfold);
}

contraction with_dense_passes_halved(contraction plan) {
  enum { MOST_POINTS = 500 }; // whose folding can still be written out
  contraction faster = {.work_points = plan.work_points};
  EACH (pass, plan.passes) {
    const bool is_dense =
        !pass->planes && DG_MAX(pass->matrix.rows, pass->matrix.columns) <= MOST_POINTS && !is_unrolled(pass);
    const part_list parts = is_dense ? remembered_parts(pass) : (part_list){0};
    if (parts.count)
      add_decomposed(&faster, pass, parts);
    else
      PUSH(faster.passes, *pass);
  }
  return faster;
}
