// Moves a chain's other steps out from among those that work on each level of a stacked space, where they need nothing
// of them. The runs over levels are then longer, and what passes within one takes the room of one level.
#include "analysis/level_runs.h"
#include "analysis/parameters.h"
#include "editing.h"
#include "passes.h"

// A step that overwrites an argument keeps its place after that argument's readers.
static bool can_go_before(MlirOperation step, const table *passed) {
  EACH (each, readings_by(step)) {
    const MlirOperation writer = ir_definer(each->value);
    if (TABLE_FIND(passed, writer)) return false;
  }
  return !updates_argument(step);
}

static void join(MlirOperation chain) {
  op_list order = {0}, run = {0};
  table is_in_run = {0};
  bool has_moved = false;
  EACH (step, steps_in(chain)) {
    if (levels_of_step(*step)) {
      PUSH(run, *step);
      *TABLE_SLOT(&is_in_run, *step) = &is_in_run;
      continue;
    }
    if (run.count && !can_go_before(*step, &is_in_run)) {
      EACH (each, run) PUSH(order, *each);
      run.count = 0, is_in_run = (table){0};
    }
    has_moved |= run.count;
    PUSH(order, *step);
  }
  EACH (each, run) PUSH(order, *each);
  if (has_moved) arrange_steps(chain, order);
}

const pass join_levels_pass = {"dg-join-levels", "Bring together the steps that work level by level",
                               .needs = SCHEDULED, .on = OP_CHAIN, .rewrite = join};
