#include "matrices/even_odd.h"

#include "matrices/lines.h"
#include "matrices/reflection.h"
#include "matrices/splitting.h"
#include "support/text.h"
#include "term_cost.h"

// One way to carry out a pass. With no cores, the pass stays as it is.
typedef struct {
  splitting parts;
  dg_matrix fold, unfold; // the products of those stages
  matrix_list stages;     // all of them, if they are written out as one pass
  double cost;
} arrangement;

static const arrangement *best_arrangement(const line_pass *pass);

// Passes --------------------------------------------------------------------------------------------------------------

static line_pass pass_like(const line_pass *whole, dg_matrix matrix, matrix_list stages) {
  return (line_pass){whole->outer,
                     whole->inner,
                     .matrix = matrix,
                     .stages = stages,
                     .has_free_entries = whole->has_free_entries && !whole->most_imbalance,
                     .most_imbalance = whole->most_imbalance};
}

static line_port add_work(contraction *plan, const line_pass *pass, int length) {
  const line_port port = {IN_WORK, plan->work_points, length};
  plan->work_points += pass->outer * length * pass->inner;
  return port;
}

// The folding, each core, and the unfolding. The folded values are one stretch of the work space.
static pass_list passes_apart(contraction *plan, const line_pass *whole, const arrangement *way) {
  const matrix_list cores = way->parts.cores;
  line_pass fold = pass_like(whole, way->fold, way->parts.folds),
            unfold = pass_like(whole, way->unfold, way->parts.unfolds);
  fold.sources = whole->sources;
  EACH (core, cores) PUSH(fold.targets, add_work(plan, whole, core->columns));
  EACH (core, cores) PUSH(unfold.sources, add_work(plan, whole, core->rows));
  unfold.targets = whole->targets;
  pass_list passes = {0};
  PUSH(passes, fold);
  for (int k = 0; k < cores.count; k++) {
    line_pass own = pass_like(whole, cores.items[k], (matrix_list){0});
    PUSH(own.sources, fold.targets.items[k]);
    PUSH(own.targets, unfold.sources.items[k]);
    PUSH(passes, own);
  }
  PUSH(passes, unfold);
  return passes;
}

static bool may_be_split(const line_pass *pass) {
  enum { MOST_POINTS = 500 }; // whose folding can still be written out
  return !pass->planes && DG_MAX(pass->matrix.rows, pass->matrix.columns) <= MOST_POINTS && !is_unrolled(pass);
}

// The user's matrix is halved at most once, since each time costs a little accuracy.
static bool may_be_split_again(const line_pass *part) { return !part->most_imbalance && may_be_split(part); }

// The cores take turns in the work space that they need for themselves.
static void add_arranged(contraction *plan, line_pass pass, bool may_split) {
  const arrangement *way = may_split ? best_arrangement(&pass) : &(arrangement){0};
  if (way->stages.count) pass.stages = way->stages;
  if (way->stages.count || !way->parts.cores.count) {
    PUSH(plan->passes, pass);
    return;
  }
  const pass_list parts = passes_apart(plan, &pass, way);
  const int first_free = plan->work_points;
  int most = first_free;
  EACH (part, parts) {
    plan->work_points = first_free;
    add_arranged(plan, *part, may_be_split_again(part));
    most = DG_MAX(most, plan->work_points);
  }
  plan->work_points = most;
}

// Costs, in half cycles as term_cost counts `issue` -------------------------------------------------------------------

static double cost_as_it_is(const line_pass *pass) {
  const double LOAD = 0.6, STORE = 2, IN_TILE = 1.25;
  const dg_matrix a = pass->matrix;
  const double arithmetic =
      is_unrolled(pass) ? cost_of_terms(formula_of_line(pass).rows).issue : IN_TILE * a.rows * (a.columns + 2);
  return arithmetic + LOAD * a.columns + STORE * a.rows;
}

static double cost_apart(const line_pass *whole, const arrangement *way) {
  double cost = 0;
  EACH (part, passes_apart(&(contraction){0}, whole, way))
    cost += may_be_split_again(part) ? best_arrangement(part)->cost : cost_as_it_is(part);
  return cost;
}

// The search ----------------------------------------------------------------------------------------------------------

// A core's halves are better off as cores of the matrix that it came from.
static bool may_stay_one_pass(const line_pass *pass) {
  return pass->has_free_entries && pass->targets.items[0].buffer == IN_RESULT;
}

// If the folded inputs fit in the registers, nothing needs to be stored between the stages.
static matrix_list stages_in_one_pass(const line_pass *pass, splitting parts) {
  enum { MOST_HELD = 12, MOST_ENTRIES = 400 };
  const dg_matrix cores = along_diagonal(parts.cores);
  matrix_list stages = {0};
  if (!may_stay_one_pass(pass) || cores.columns > MOST_HELD || count_nonzeros(cores) > MOST_ENTRIES) return stages;
  EACH (stage, parts.folds) PUSH(stages, *stage);
  PUSH(stages, cores);
  EACH (stage, parts.unfolds) PUSH(stages, *stage);
  return stages;
}

static void consider(arrangement *best, const line_pass *pass, splitting parts) {
  arrangement way = {parts, product_of_stages(parts.folds), product_of_stages(parts.unfolds)};
  way.cost = cost_apart(pass, &way);
  if (way.cost <= best->cost) *best = way;
  line_pass whole = *pass;
  whole.stages = way.stages = stages_in_one_pass(pass, parts);
  if (!way.stages.count) return;
  way.cost = cost_as_it_is(&whole);
  if (way.cost < best->cost) *best = way;
}

// Otherwise a core can be halved in registers, as it is written out.
static bool has_tall_core(splitting parts) {
  enum { MOST_SUMS_HELD = 12 };
  EACH (core, parts.cores)
    if (core->rows > MOST_SUMS_HELD) return true;
  return false;
}

// Each halving doubles the values that a folding holds at once, so later ones are left to the cores.
static void consider_halvings(arrangement *best, const line_pass *pass, splitting parts) {
  for (int done = 0; done < (pass->most_imbalance ? 1 : 2 + has_tall_core(parts)); done++) {
    parts = halved(parts);
    if (!parts.cores.count) return;
    consider(best, pass, parts);
  }
}

static bool is_balanced(dg_matrix matrix, int most_imbalance) {
  const reflection mirror = find_reflection(matrix);
  if (!mirror.rows.image) return false;
  const dg_matrix balanced = balanced_part(matrix, mirror, most_imbalance);
  for (int64_t k = 0; k < (int64_t)matrix.rows * matrix.columns; k++)
    if (balanced.entries[k] != matrix.entries[k]) return false;
  return true;
}

// The columns of what may be a vector, as in a divergence: three sources in a row that are alike.
typedef struct {
  int first, length;
} vector_columns;

static vector_columns find_vector(const line_pass *pass) {
  int first = 0;
  for (int k = 0; k + 2 < pass->sources.count; first += pass->sources.items[k++].length) {
    const line_port *port = &pass->sources.items[k];
    if (port[0].length == port[1].length && port[0].length == port[2].length)
      return (vector_columns){first, port->length};
  }
  return (vector_columns){0};
}

static arrangement search(const line_pass *pass, vector_columns vector) {
  const double WORTH_THE_TROUBLE = 0.85; // the model leaves out the cache that folded values take
  const double cost = cost_as_it_is(pass);
  arrangement best = {.cost = WORTH_THE_TROUBLE * cost};
  if (!pass->most_imbalance || is_balanced(pass->matrix, pass->most_imbalance))
    consider_halvings(&best, pass, unsplit(pass->matrix));
  if (!pass->most_imbalance && vector.length)
    consider_halvings(&best, pass, along_midlines(pass->matrix, vector.first, vector.length));
  return best.parts.cores.count ? best : (arrangement){.cost = cost};
}

// Many passes ask for the plan of one op.
static const arrangement *best_arrangement(const line_pass *pass) {
  const vector_columns vector = find_vector(pass);
  const char *kind = format("arrangements %d %d %d %d %d %d", pass->most_imbalance, pass->has_free_entries,
                            may_stay_one_pass(pass), pass->outer * pass->inner == 1, vector.first, vector.length);
  const arrangement *found = *slot_for_matrix(memo_table(kind), pass->matrix);
  if (found) return found;
  void *made = COPY(search(pass, vector)); // which may move the table's slots
  return *slot_for_matrix(memo_table(kind), pass->matrix) = made;
}

contraction with_dense_passes_halved(contraction plan) {
  contraction faster = {.work_points = plan.work_points};
  EACH (pass, plan.passes) add_arranged(&faster, *pass, may_be_split(pass));
  return faster;
}
