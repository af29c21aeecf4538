// Sets up a launch, runs its blocks, and takes each through its barriers.
#include <fenv.h>
#include <string.h>

#include "machine/machine.h"
#include "support/failure.h"

// The driver runs one launch at a time.
static uint64_t clock_time;

uint64_t tick(machine *m) { return m->time.now = ++clock_time; }

static unsigned coordinate(const unsigned extents[3], int64_t index, int axis) {
  for (int i = 0; i < axis; i++) index /= extents[i];
  return index % extents[axis];
}

phrase describe_thread(const machine *m, int thread) {
  const unsigned *extents = m->launch->block;
  phrase p;
  snprintf(p.text, sizeof p.text, "thread (%u,%u,%u)", coordinate(extents, thread, 0), coordinate(extents, thread, 1),
           coordinate(extents, thread, 2));
  return p;
}

void fault(const warp *w, const instruction *in, int lane, CUresult error, const char *format, ...) {
  char text[512];
  FORMAT_ARGUMENTS(text, format);
  const machine *m = w->machine;
  const phrase thread = describe_thread(m, w->first_thread + lane);
  abandon(error, "kernel %s, PTX line %d, block (%u,%u,%u), %s: %s", m->launch->program->source->name, in->line,
          m->block[0], m->block[1], m->block[2], thread.text, text);
}

//===--- Setting up ---===//

static void create_variables(machine *m) {
  const launch *l = m->launch;
  m->variables = DG_NEW(&m->arena, region, l->program->variables.count);
  for (int i = 0; i < l->program->variables.count; i++) {
    const variable *v = &l->program->variables.items[i];
    region *r = &m->variables[i];
    *r =
        (region){v->name, v->space, v->address, v->is_dynamic ? l->dynamic_shared_bytes : v->bytes, .arena = &m->arena};
    if (v->space == SPACE_PARAM) {
      r->data = l->parameters + offset_in_space(v->address);
      continue;
    }
    r->thread_stride = v->space == SPACE_LOCAL ? r->bytes : 0;
    const int64_t bytes = v->space == SPACE_LOCAL ? r->bytes * m->thread_count : r->bytes;
    r->data = DG_NEW(&m->arena, uint8_t, bytes);
    fill_with_garbage(r->data, bytes);
  }
}

static void set_special_registers(const launch *l, const warp *w) {
  row *special = w->rows + ROW_SPECIAL;
  for (int lane = 0; lane < WARP_SIZE; lane++) {
    for (int axis = 0; axis < 3; axis++) {
      special[SPECIAL_TID + axis][lane] = coordinate(l->block, w->first_thread + lane, axis);
      special[SPECIAL_NTID + axis][lane] = l->block[axis];
      special[SPECIAL_NCTAID + axis][lane] = l->grid[axis];
    }
    special[SPECIAL_LANEID][lane] = lane;
    special[SPECIAL_WARPID][lane] = w->first_thread / WARP_SIZE;
    special[SPECIAL_DYNAMIC_SMEM_SIZE][lane] = l->dynamic_shared_bytes;
  }
}

static void create_warps(machine *m) {
  const program *p = m->launch->program;
  m->warps = DG_NEW(&m->arena, warp, m->warp_count);
  for (int i = 0; i < m->warp_count; i++) {
    warp *w = &m->warps[i];
    *w = (warp){m, allocate_rows(&m->arena, p->row_count), p->constants, i * WARP_SIZE};
    w->present = ALL_LANES >> DG_MAX(w->first_thread + WARP_SIZE - m->thread_count, 0);
    fill_with_garbage(w->rows, p->row_count * sizeof(row));
    set_special_registers(m->launch, w);
  }
}

//===--- Barriers ---===//

// An aligned barrier must be one instruction, reached by the whole block. The other kind need only agree in number, and
// does not wait for threads that have exited ("barrier").
static void check_barrier(const machine *m, const warp *first) {
  const instruction *code = m->launch->program->code.items, *barrier = &code[first->paths[0].pc];
  const int lane = first_lane(first->paths[0].lanes);
  const uint32_t number = read_row(first, barrier->sources[0])[lane];
  if (number > 15) fault(first, barrier, lane, CUDA_ERROR_LAUNCH_FAILED, "there is no barrier %u", number);

  for (const warp *w = m->warps; w < m->warps + m->warp_count; w++) {
    if (barrier->is_aligned && w->live != w->present) {
      const phrase other = describe_thread(m, w->first_thread + first_lane(w->present & ~w->live));
      fault(first, barrier, lane, CUDA_ERROR_LAUNCH_FAILED, "divergent barrier: %s exited without it", other.text);
    }
    for (const path *p = w->paths; p < w->paths + w->path_count; p++) {
      const instruction *its = &code[p->pc];
      const bool may_meet = its == barrier || !(its->is_aligned || barrier->is_aligned);
      if (may_meet && (uint32_t)read_row(w, its->sources[0])[first_lane(p->lanes)] == number) continue;
      const phrase other = describe_thread(m, w->first_thread + first_lane(p->lanes));
      fault(first, barrier, lane, CUDA_ERROR_LAUNCH_FAILED, "divergent barrier: %s waits at another, on line %d",
            other.text, its->line);
    }
  }
}

// False if every thread has exited instead.
static bool pass_barrier(machine *m) {
  warp *const end = m->warps + m->warp_count, *first = m->warps;
  while (first < end && !first->live) first++;
  if (first == end) return false;
  check_barrier(m, first);
  for (warp *w = first; w < end; w++)
    for (path *p = w->paths; p < w->paths + w->path_count; p++) *p = (path){PATH_READY, p->pc + 1, p->lanes};
  m->time.barrier = tick(m);
  m->counts.barriers++;
  return true;
}

//===--- Running ---===//

static void run_block(machine *m) {
  m->time.block = m->time.barrier = tick(m);
  for (warp *w = m->warps; w < m->warps + m->warp_count; w++) {
    for (int axis = 0; axis < 3; axis++)
      for (int lane = 0; lane < WARP_SIZE; lane++) w->rows[ROW_SPECIAL + SPECIAL_CTAID + axis][lane] = m->block[axis];
    w->live = w->present;
    w->paths[0] = (path){PATH_READY, m->launch->program->entry, w->live};
    w->path_count = 1;
  }
  do {
    for (int i = 0; i < m->warp_count; i++) run_warp(&m->warps[i]);
  } while (pass_barrier(m));
}

static void run_blocks(void *context) {
  machine *m = context;
  const unsigned *grid = m->launch->grid;
  create_variables(m);
  create_warps(m);
  m->time.launch = tick(m);
  for (m->block[2] = 0; m->block[2] < grid[2]; m->block[2]++)
    for (m->block[1] = 0; m->block[1] < grid[1]; m->block[1]++)
      for (m->block[0] = 0; m->block[0] < grid[0]; m->block[0]++) run_block(m);
  if (m->launch->stats_path) append_stats(m);
}

CUresult run_grid(const launch *l) {
  machine m = {l, .thread_count = l->block[0] * l->block[1] * l->block[2]};
  m.warp_count = dg_ceil_div(m.thread_count, WARP_SIZE);

  // The caller's rounding mode, traps and flushing of subnormals do not reach a device, nor do its flags come back.
  fenv_t callers;
  fegetenv(&callers);
  fesetenv(FE_DFL_ENV);
  const CUresult result = attempt(run_blocks, &m);
  fesetenv(&callers);
  dg_arena_free(&m.arena);
  return result;
}
