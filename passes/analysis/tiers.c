#include "analysis/tiers.h"

#include "graphs/min_cut.h"
#include "products.h"

// A step's reading of another step's result, or of a parameter.
typedef struct {
  int writer; // -1 for a parameter
  int delay;
  MlirValue value;
} dependence;

typedef LIST(dependence) dependence_list;

typedef struct {
  tiering out;
  int count;
  dependence_list *needs; // [step]
  int *latest;
} planner;

int step_index(const tiering *tiered, MlirOperation step) { return (int)unboxed(TABLE_FIND(&tiered->index_of, step)); }

static dependence_list find_needs(const tiering *tiered, MlirOperation step) {
  dependence_list needs = {0};
  EACH (each, readings_by(step)) {
    const MlirOperation writer = ir_definer(each->value);
    const bool must_wait =
        writer.ptr && (is_exchange(each->through) || is_global_reduction(writer) || each->through == OP_SPREAD ||
                       is_collapse(writer) || placement_of(writer) == PLACE_IN_MEMORY ||
                       (kind_of(step) == OP_CALL && domain_of(writer)));
    PUSH(needs, (dependence){step_index(tiered, writer), must_wait, each->value});
  }
  return needs;
}

static void push_forwards(const planner *self, int *tiers) {
  for (int s = 0; s < self->count; s++)
    EACH (need, self->needs[s])
      if (need->writer >= 0) tiers[s] = DG_MAX(tiers[s], tiers[need->writer] + need->delay);
}

// No domain gets a tier for the sake of work that could have been done before it.
static int find_latest(planner *self) {
  const tiering *out = &self->out;
  table last_of_domain = {0};
  int last = 0;
  for (int s = 0; s < self->count; s++) {
    const char *domain = domain_of(out->steps.items[s]);
    void **known = TABLE_SLOT(&last_of_domain, domain);
    *known = boxed(DG_MAX(unboxed(*known), out->earliest[s]));
    last = DG_MAX(last, out->earliest[s]);
  }
  for (int s = 0; s < self->count; s++) {
    const char *domain = domain_of(out->steps.items[s]);
    const bool is_pinned = !domain || placement_of(out->steps.items[s]) == PLACE_STORED;
    self->latest[s] = is_pinned ? out->earliest[s] : (int)unboxed(TABLE_FIND(&last_of_domain, domain));
  }
  for (int s = self->count - 1; s >= 0; s--)
    EACH (need, self->needs[s])
      if (need->writer >= 0)
        self->latest[need->writer] = DG_MIN(self->latest[need->writer], self->latest[s] - need->delay);
  return last;
}

// A parameter need only be read again; anything else must be written as well. A value that the schedule wants
// recomputed is carried only if there is no other way.
static int64_t cost_of_carrying(const planner *self, const dependence *need) {
  if (need->writer < 0) return reals_per_item(need->value);
  const bool is_shunned = placement_of(self->out.steps.items[need->writer]) == PLACE_RECOMPUTED;
  return reals_per_item(need->value) * (is_shunned ? 1 << 16 : 2);
}

// Between two calls, say, only one domain may have work that cannot wait. The others are then spared a sweep.
static void skip_idle_domains(planner *self, int tier) {
  int *tiers = self->out.tiers;
  table is_busy = {0};
  for (int pass = 0; pass < 2; pass++)
    for (int s = 0; s < self->count; s++) {
      if (tiers[s] != tier) continue;
      const char *domain = domain_of(self->out.steps.items[s]);
      if (self->latest[s] == tier) *TABLE_SLOT(&is_busy, domain) = &is_busy;
      tiers[s] += pass && !TABLE_FIND(&is_busy, domain);
    }
  push_forwards(self, tiers);
}

// Decides which of the steps that could run in `tier` wait for the next. The source's side runs now.
static void settle_tier(planner *self, int tier, int *nodes) {
  int *tiers = self->out.tiers;
  skip_idle_domains(self, tier);
  cut_graph graph = cut_graph_create();
  for (int s = 0; s < self->count; s++)
    nodes[s] = tiers[s] > tier                              ? CUT_SINK
               : tiers[s] < tier || self->latest[s] == tier ? CUT_SOURCE
                                                            : cut_add_node(&graph);
  if (graph.first_edges.count == 2) return;

  table node_of_value = {0};
  for (int s = 0; s < self->count; s++)
    EACH (need, self->needs[s]) {
      const int writer = need->writer < 0 ? CUT_SOURCE : nodes[need->writer];
      if (writer == CUT_SINK || (writer == CUT_SOURCE && nodes[s] == CUT_SOURCE)) continue;
      void **carried = TABLE_SLOT(&node_of_value, need->value);
      if (!*carried) {
        *carried = boxed(cut_add_node(&graph));
        cut_add_edge(&graph, writer, (int)unboxed(*carried), cost_of_carrying(self, need));
      }
      cut_add_edge(&graph, (int)unboxed(*carried), nodes[s], UNCUTTABLE);
      cut_add_edge(&graph, nodes[s], writer, UNCUTTABLE);
    }
  const bool *runs_now = cut_solve(&graph);
  for (int s = 0; s < self->count; s++) tiers[s] += nodes[s] > CUT_SINK && !runs_now[nodes[s]];
  push_forwards(self, tiers);
}

tiering find_tiers(MlirOperation kernel) {
  const op_list steps = steps_in(kernel);
  const int count = (int)steps.count;
  planner self = {{steps, NEW(int, count), NEW(int, count)}, count, NEW(dependence_list, count), NEW(int, count)};
  for (int s = 0; s < count; s++) *TABLE_SLOT(&self.out.index_of, steps.items[s]) = boxed(s);
  for (int s = 0; s < count; s++) self.needs[s] = find_needs(&self.out, steps.items[s]);
  push_forwards(&self, self.out.earliest);
  push_forwards(&self, self.out.tiers);
  int *nodes = NEW(int, count);
  for (int tier = 0, last = find_latest(&self); tier < last; tier++) settle_tier(&self, tier, nodes);
  return self.out;
}
