// On 64 threads no task runs twice, and the barriers leave little idle time. The figures are counted from the plan,
// taking all tasks to cost the same. The argument is the number of hexes along a side.
// RUN: %{run} %s %{programs}/navier_stokes.dg -D P=1 -- 40
#include <omp.h>

#include "Inputs/expect.h"
#include "many_threads.h"
#include "plan/plan.h"

enum { THREADS = 64 };

static void expect_each_task_once(const dg_schedule *schedule, int64_t chains, int64_t tasks) {
  EXPECT(tasks == chains * schedule->block_count);
  bool *seen = calloc(tasks, sizeof *seen);
  for (const dg_task *task = schedule->sweep.tasks; task < schedule->sweep.tasks + tasks; task++) {
    bool *own = &seen[task->routine / DG_FRAME_STRIDE * schedule->block_count + task->block];
    EXPECT(!*own);
    *own = true;
  }
  free(seen);
}

// A round lasts as long as its busiest thread.
static int64_t critical_path(const dg_sweep *sweep) {
  int64_t length = 0;
  for (const int64_t *starts = sweep->starts; starts < sweep->starts + sweep->rounds * THREADS; starts += THREADS) {
    int64_t longest = 0;
    for (int part = 0; part < THREADS; part++) longest = DG_MAX(longest, starts[part + 1] - starts[part]);
    length += longest;
  }
  return length;
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const int64_t side = strtol(argv[1], NULL, 10);
  dg_mesh *mesh;
  many_threads_plan *plan;
  omp_set_num_threads(THREADS);
  EXPECT_OK(dg_mesh_box(&(dg_box){DG_HEX, {side, side, side}, {0, 0, 0}, {1, 1, 1}, {true, true, true}}, &mesh));
  EXPECT_OK(many_threads_create(mesh, &plan));

  const dg_kernel *rhs = ((const dg_plan *)plan)->kernels;
  const dg_sweep *sweep = &rhs->schedules[0]->sweep;
  const int64_t tasks = sweep->starts[sweep->rounds * THREADS], early = sweep->starts[(sweep->rounds - 1) * THREADS];
  const double busy = (double)tasks / THREADS / (double)critical_path(sweep);
  printf("%lld barriers; %.0f%% of the tasks run before the last round; threads are busy %.0f%% of the time\n",
         (long long)sweep->rounds, 100 * (double)early / (double)tasks, 100 * busy);
  expect_each_task_once(rhs->schedules[0], rhs->info->chains.count, tasks);
  EXPECT(sweep->parts == THREADS && busy > 0.8);
  many_threads_destroy(plan);
  dg_mesh_destroy(mesh);
  return 0;
}
