// Blocks for the first cache within a hex. A map runs one plane at a time, together with the derivatives and traces
// along that plane which feed it or read it, so that what passes between them is only ever one plane large.
#include "analysis/parameters.h"
#include "analysis/planes.h"
#include "editing.h"
#include "passes.h"
#include "target.h"

static bool is_free_apply(MlirOperation op, MlirOperation map) {
  return kind_of(op) == OP_APPLY && mlirBlockEqual(mlirOperationGetBlock(op), mlirOperationGetBlock(map));
}

static op_list planar_feeders(MlirOperation map) {
  op_list feeders = {0};
  EACH (input, ir_operands(map)) {
    const MlirOperation apply = ir_definer(*input);
    if (is_free_apply(apply, map) && plane_count(*input) && ir_users(*input).count == 1 && is_planar_use(apply, *input))
      PUSH(feeders, apply);
  }
  return feeders;
}

static bool is_ready_by(MlirValue value, MlirOperation map) {
  return !is_inside(parent_of(map), ir_definer(value)) || !mlirOperationIsBeforeInBlock(map, ir_definer(value));
}

static op_list planar_readers(MlirOperation map) {
  op_list readers = {0};
  EACH_OP (apply, mlirOperationGetBlock(map)) {
    if (!is_free_apply(apply, map)) continue;
    bool reads_map = false, is_ready = true;
    EACH (input, ir_operands(apply)) {
      reads_map |= mlirOperationEqual(ir_definer(*input), map) && has_planar_pass(apply, *input);
      is_ready &= is_ready_by(*input, map);
    }
    if (reads_map && is_ready) PUSH(readers, apply);
  }
  return readers;
}

// Moving or interleaving steps could let one overwrite an argument that another has yet to read.
static bool any_updates_argument(op_list steps) {
  EACH (step, steps)
    if (updates_argument(*step)) return true;
  return false;
}

static bool is_update_between(MlirOperation first, MlirOperation last) {
  for (MlirOperation op = first; !mlirOperationEqual(op, last); op = mlirOperationGetNextInBlock(op))
    if (updates_argument(op)) return true;
  return false;
}

static bool overflows_cache(MlirOperation map) {
  const target machine = target_of(map);
  int64_t reals = 0;
  EACH (each, readings_by(map)) reals += reals_per_item(each->value);
  for (int r = 0; r < mlirOperationGetNumResults(map); r++) reals += reals_per_item(ir_result(map, r));
  return 2 * reals * vector_bytes(&machine) > machine.l1_bytes;
}

static void try_tiling(MlirOperation map) {
  const op_list feeders = planar_feeders(map), readers = planar_readers(map);
  op_list run = feeders;
  PUSH(run, map);
  EACH (reader, readers) PUSH(run, *reader);
  if (run.count == 1 || any_updates_argument(run)) return;
  EACH (feeder, feeders)
    if (is_update_between(*feeder, map)) return;

  EACH (feeder, feeders) mlirOperationMoveBefore(*feeder, map);
  for (int64_t r = readers.count - 1; r >= 0; r--) mlirOperationMoveAfter(readers.items[r], map);
  group_steps(OP_PLANES, run);
}

static void tile(MlirOperation chain) {
  EACH (step, steps_in(chain))
    if (kind_of(*step) == OP_MAP && !goes_by_planes(*step) && !step_is_compacted(*step) &&
        plane_count(ir_result(*step, 0)) > 1 && overflows_cache(*step))
      try_tiling(*step);
}

const pass tile_planes_pass = {"dg-tile-planes", "Run maps and in-plane operators on a hex plane by plane",
                               .needs = SCHEDULED, .on = OP_CHAIN, .rewrite = tile};
