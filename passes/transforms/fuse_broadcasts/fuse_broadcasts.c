// Merges pointwise statements, producer into consumer and side by side, so that each input is read once and each
// output written once. Maps merge if they are on the same points and in the same tier, and no operator lies between.
//
// A step's height is the most unfusable links on a path from it to the end of its tier. Maps of equal height have no
// such link between them, so merging them cannot make a cycle, and each producer lands with its earliest consumer.
#include "analysis/guards.h"
#include "analysis/tiers.h"
#include "editing.h"
#include "passes.h"
#include "transforms/fuse_broadcasts/fuse_levels.h"

static bool is_fusable(const reading *link) {
  const MlirOperation writer = ir_definer(link->value);
  return kind_of(writer) == OP_MAP && kind_of(link->step) == OP_MAP && link->through == OP_OTHER &&
         same_site(site_of(link->value), site_of(ir_result(link->step, 0))) &&
         map_is_owned(writer) == map_is_owned(link->step) && !is_kept_apart(placement_of(writer)) &&
         !guard_of_states(link->step).ptr;
}

static int *find_heights(const tiering *tiered) {
  int *heights = NEW(int, tiered->steps.count);
  for (int64_t s = tiered->steps.count - 1; s >= 0; s--) {
    EACH (link, readings_by(tiered->steps.items[s])) {
      const int writer = step_index(tiered, ir_definer(link->value));
      if (writer >= 0 && tiered->tiers[writer] == tiered->tiers[s])
        heights[writer] = DG_MAX(heights[writer], heights[s] + !is_fusable(link));
    }
  }
  return heights;
}

// A map whose producer had to run earlier, for another reader's sake, joins it if its other inputs are ready by then.
static void join_producers(const tiering *tiered, int *heights) {
  for (int s = 0; s < tiered->steps.count; s++) {
    int highest = INT32_MAX, producer = -1;
    EACH (link, readings_by(tiered->steps.items[s])) {
      const int writer = step_index(tiered, ir_definer(link->value));
      if (writer < 0 || tiered->tiers[writer] != tiered->tiers[s]) continue;
      highest = DG_MIN(highest, heights[writer] - !is_fusable(link));
      if (is_fusable(link) && (producer < 0 || heights[writer] < producer)) producer = heights[writer];
    }
    if (producer == highest) heights[s] = highest;
  }
}

// Merges the maps among steps that have one tier and height.
static void merge_alike(op_list steps) {
  LIST(op_list) groups = {0};
  table group_of = {0};
  EACH (step, steps) {
    if (kind_of(*step) != OP_MAP || guard_of_states(*step).ptr) continue;
    const site where = site_of(ir_result(*step, 0));
    const uintptr_t key[] = {(uintptr_t)where.space, where.faces, map_is_owned(*step)};
    void **group = table_slot(&group_of, key, sizeof key);
    if (!*group) {
      *group = boxed(groups.count);
      PUSH(groups, (op_list){0});
    }
    PUSH(groups.items[unboxed(*group)], *step);
  }
  EACH (group, groups)
    if (group->count > 1) merge_maps(*group);
}

static void run(MlirOperation kernel) {
  erase_dead_ops(kernel);
  fuse_maps_into_loops(kernel);
  const tiering tiered = find_tiers(kernel);
  int *heights = find_heights(&tiered);
  join_producers(&tiered, heights);
  int64_t *keys = NEW(int64_t, tiered.steps.count);
  for (int s = 0; s < tiered.steps.count; s++) keys[s] = tiered.tiers[s] * tiered.steps.count - heights[s];
  const op_list order = sorted_steps(tiered.steps, keys);
  arrange_steps(kernel, order);

  for (int64_t first = 0, end = 1; first < order.count; first = end++) {
    const int64_t key = keys[step_index(&tiered, order.items[first])];
    while (end < order.count && keys[step_index(&tiered, order.items[end])] == key) end++;
    merge_alike((op_list){order.items + first, end - first});
  }
  erase_dead_ops(kernel);
}

const pass fuse_broadcasts_pass = {"dg-fuse-broadcasts", "Merge pointwise statements", .needs = MATHEMATICAL,
                                   .rewrite = run};
