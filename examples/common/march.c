#include "march.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "check.h"
#include "scheme.h"

double stage_a[STAGE_COUNT], stage_b[STAGE_COUNT];

static const double stable_reach = 4.6; // of the scheme's region of stability, along the negative real axis

static double wall_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void fetch_coefficients(void) {
  scheme_plan *plan;
  check(scheme_create(&plan));
  check(scheme_coefficients(plan, stage_a, stage_b));
  scheme_destroy(plan);
}

march start_march(options chosen, const dg_space *space, const dg_output *outputs, int output_count) {
  march run = {.chosen = chosen, .outputs = outputs, .output_count = output_count};
  fetch_coefficients();
  for (int i = 0; i < output_count; i++) run.dofs += dg_space_size(space) * outputs[i].count;
  if (chosen.series) check(dg_series_create(chosen.series, &run.series));
  printf("%s\n%" PRId64 " degrees of freedom, until t = %g\n", chosen.about, run.dofs, chosen.end);
  return run;
}

// A terminal gets one line that is redrawn, and a log a line for each tenth.
static void show_progress(march *run) {
  const bool is_terminal = isatty(STDOUT_FILENO);
  const int percent = (int)(100 * (run->time / run->chosen.end)), stride = is_terminal ? 1 : 10;
  if (percent / stride == run->percent_shown / stride) return;
  run->percent_shown = percent;
  printf("%4d%%  t = %-8.4g step %-8" PRId64 "%5.0f s left  %c", percent, run->time, run->steps,
         run->seconds * (run->chosen.end / run->time - 1), is_terminal && percent < 100 ? '\r' : '\n');
  fflush(stdout);
}

// When the next snapshot is due. The last is at the end time exactly.
static double frame_time(const march *run) { return run->chosen.end * ((double)run->frame / run->chosen.frames); }

static void finish(march *run) {
  if (run->steps)
    printf("%" PRId64 " steps in %.2f s: %.2f ns per DoF per stage\n", run->steps, run->seconds,
           1e9 * run->seconds / ((double)run->steps * STAGE_COUNT * (double)run->dofs));
  if (run->series) printf("series: %s\n", run->chosen.series);
  dg_series_destroy(run->series);
  run->series = NULL;
}

bool next_step(march *run, double spectral_radius) {
  if (run->dt > 0) {
    run->seconds += wall_seconds() - run->resumed;
    run->time = run->next_time;
    run->steps++;
  }
  run->dt = run->chosen.cfl * stable_reach / spectral_radius;
  // A step that is too small to advance the time is a blow-up that has not yet overflowed.
  if (!(run->time + run->dt > run->time))
    fail("the solution is NaN or unphysical at t = %g, after step %" PRId64 "; try a lower --cfl or a finer mesh",
         run->time, run->steps);
  if (run->steps) show_progress(run);
  if (run->series && run->time == frame_time(run)) {
    check(dg_series_write(run->series, run->time, run->outputs, run->output_count));
    run->frame++;
  }
  if (run->time == run->chosen.end) return finish(run), false;

  run->next_time = fmin(run->time + run->dt, run->series ? frame_time(run) : run->chosen.end);
  run->dt = run->next_time - run->time;
  run->resumed = wall_seconds();
  return true;
}
