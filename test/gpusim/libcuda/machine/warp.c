// The interpreter. A warp is a set of paths, each some lanes at one instruction. The ready path of lowest rank runs
// (decode/ranks.c), and paths that meet merge.
#include <fenv.h>

#include "machine/machine.h"

static const instruction *code_of(const warp *w) { return w->machine->launch->program->code.items; }

//===--- Paths ---===//

// Returns the path that the lanes are now part of.
static path *add_path(warp *w, path added) {
  for (path *p = w->paths; p < w->paths + w->path_count; p++) {
    if (p->pc != added.pc || p->state != added.state) continue;
    p->lanes |= added.lanes;
    return p;
  }
  w->paths[w->path_count] = added;
  return &w->paths[w->path_count++];
}

static path remove_path(warp *w, path *p) {
  const path removed = *p;
  *p = w->paths[--w->path_count];
  return removed;
}

static void continue_at(warp *w, int pc, lanes set) {
  if (set) add_path(w, (path){PATH_READY, pc, set});
}

static path *next_ready_path(warp *w) {
  const instruction *code = code_of(w);
  path *best = NULL;
  for (path *p = w->paths; p < w->paths + w->path_count; p++)
    if (p->state == PATH_READY && (!best || code[p->pc].rank < code[best->pc].rank)) best = p;
  return best;
}

static bool try_to_release(warp *w, path *waiting) {
  if (!try_collective(w, &code_of(w)[waiting->pc], waiting->lanes)) return false;
  const path released = remove_path(w, waiting);
  continue_at(w, released.pc + 1, released.lanes);
  return true;
}

// When no path is ready: the lanes that a collective was waiting for may have exited since.
static bool release_a_collective(warp *w) {
  const path *stuck = NULL;
  for (path *p = w->paths; p < w->paths + w->path_count; p++) {
    if (p->state != PATH_AT_COLLECTIVE) continue;
    if (try_to_release(w, p)) return true;
    stuck = p;
  }
  if (stuck) report_stuck_collective(w, &code_of(w)[stuck->pc], stuck->lanes);
  return false;
}

//===--- Instructions ---===//

static void write_everywhere(const warp *w, int number, uint64_t value, lanes active) {
  EACH_LANE (lane, active) w->rows[number][lane] = value;
}

static void compute(const warp *w, const instruction *in, lanes active) {
  _Alignas(64) row partial;
  const bool is_whole = active == w->live;
  const int *sources = in->sources;
  if (in->rounding != FE_TONEAREST) fesetround(in->rounding);
  in->compute(is_whole ? w->rows[in->results[0]] : partial, read_row(w, sources[0]), read_row(w, sources[1]),
              read_row(w, sources[2]), read_row(w, sources[3]));
  if (in->rounding != FE_TONEAREST) fesetround(FE_TONEAREST);
  if (!is_whole) write_row(w, in->results[0], partial, active);
}

// Hands the active lanes of an instruction that is not straight-line code back to the scheduler.
static void transfer_control(warp *w, const instruction *in, int pc, lanes active) {
  switch (in->action) {
  case DO_CALL: write_everywhere(w, in->results[0], pc + 1, active); __attribute__((fallthrough));
  case DO_BRANCH: continue_at(w, in->target, active); break;
  case DO_RETURN:
    EACH_LANE (lane, active) continue_at(w, w->rows[in->sources[0]][lane], 1u << lane);
    break;
  case DO_EXIT: w->live &= ~active; break;
  case DO_BARRIER: add_path(w, (path){PATH_AT_BARRIER, pc, active}); break;
  case DO_COLLECTIVE: try_to_release(w, add_path(w, (path){PATH_AT_COLLECTIVE, pc, active})); break;
  default: fault(w, in, first_lane(active), CUDA_ERROR_LAUNCH_FAILED, "trap");
  }
}

static lanes guarded_lanes(const warp *w, const instruction *in) {
  if (in->guard == ROW_NONE) return ALL_LANES;
  const lanes holds = true_lanes(w->rows[in->guard]);
  return in->guard_is_negated ? ~holds : holds;
}

// Runs until control is transferred, or until a join where other paths may be. Returns how many statements it began.
static int64_t run_path(warp *w, path p) {
  const instruction *code = code_of(w);
  for (int64_t pc = p.pc, statements = 0;; pc++) {
    const instruction *in = &code[pc];
    if (in->is_join && w->path_count && pc != p.pc) return continue_at(w, pc, p.lanes), statements;
    statements += in->starts_statement;
    const lanes active = p.lanes & guarded_lanes(w, in);
    if (!active) continue;
    switch (in->action) {
    case DO_COMPUTE: compute(w, in, active); break;
    case DO_LOAD:
    case DO_STORE: access_memory(w, in, active); break;
    case DO_ACTIVE_MASK: write_everywhere(w, in->results[0], active, active); break;
    default:
      continue_at(w, pc + 1, p.lanes & ~active);
      transfer_control(w, in, pc, active);
      return statements;
    }
  }
}

void run_warp(warp *w) {
  do {
    for (path *next; (next = next_ready_path(w));) {
      const path p = remove_path(w, next);
      w->machine->counts.instructions += run_path(w, p) * __builtin_popcount(p.lanes);
    }
  } while (release_a_collective(w));
}
