// Halos on a CPU (plan/halo.h), which are exchanged between the rounds of a sweep.
#include "plan/halo.h"

#include <string.h>

// Inlined, so that each copy is of a constant size.
__attribute__((always_inline)) static inline void pack_group(const dg_halo *halo, int64_t first, size_t real_bytes) {
  const int width = halo->width, components = halo->components;
  char *group = halo->outgoing + first * components * real_bytes;
  for (int p = 0; p < width; p++) {
    const dg_halo_source source = halo->sources[first + p];
    for (int c = 0; c < components; c++)
      memcpy(group + (c * width + p) * real_bytes, source.values + c * source.stride, real_bytes);
  }
}

// The sweep's threads share the work.
static void pack(const dg_halo *halo, int real_bytes) {
#pragma omp for schedule(static)
  for (int64_t first = 0; first < halo->points; first += halo->width) {
    if (real_bytes == sizeof(float))
      pack_group(halo, first, sizeof(float));
    else
      pack_group(halo, first, sizeof(double));
  }
}

static dg_status communicate(const dg_halo *halo, dg_halo_action action) {
  if (action == DG_START_HALOS) return halo->ranks->start(halo->channel);
  return action == DG_ADVANCE_HALOS ? halo->ranks->advance(halo->channel) : halo->ranks->finish(halo->channel);
}

void dg_call_end_round(dg_plan *plan, const dg_sweep *sweep, int64_t round) {
  const dg_schedule *schedule = (const dg_schedule *)sweep;
  if (!schedule->halos) return;
  const dg_halo_step step = schedule->halo_steps[round];
  for (const dg_halo *halo = schedule->halos; step.action && halo; halo = halo->next) {
    if (halo->chain != step.chain) continue;
    if (step.action == DG_START_HALOS) pack(halo, plan->module->real_bytes);
#pragma omp master
    dg_keep_failure(plan, communicate(halo, step.action));
  }
  if (step.action != DG_FINISH_HALOS) return;
#pragma omp barrier
}
