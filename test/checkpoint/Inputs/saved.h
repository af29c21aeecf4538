// A state whose every value follows from its place, so that a checkpoint can be checked with no other copy.
#pragma once

#include <dg_checkpoint.h>

#include "Inputs/samples.h"
#include "state.h"

enum { FIELDS = 4, ENTRIES = FIELDS + 2, PROBES = 5 };

typedef struct {
  state_plan *plan;
  int64_t first_probe;
  sample fields[FIELDS];
  double time, counters[3];
  dg_checkpoint_entry entries[ENTRIES];
} state;

static inline void open_state(state *self, dg_mesh *mesh, int64_t first_probe, int64_t probes) {
  *self = (state){.first_probe = first_probe};
  EXPECT_OK(state_create(mesh, probes, &self->plan));
  dg_mesh_destroy(mesh);
  self->fields[0] = new_sample(state_space_V(self->plan), 2, 2);
  self->fields[1] = new_sample(state_space_Q(self->plan), 2, 1);
  self->fields[2] = new_sample(state_space_Omega(self->plan), 2, 1);
  self->fields[3] = new_sample(state_space_Samples(self->plan), 0, 2);
  static const char *const names[FIELDS] = {"u", "at quadrature", "ε", "samples"};
  for (int f = 0; f < FIELDS; f++) self->entries[f] = (dg_checkpoint_entry){names[f], self->fields[f].field};
  self->entries[FIELDS] = (dg_checkpoint_entry){"time", .reals = &self->time};
  self->entries[FIELDS + 1] = (dg_checkpoint_entry){"counters", .reals = self->counters, 3};
}

static inline double due_value(const state *self, sample of, int64_t index, double time) {
  if (!of.dim) return time * (double)(self->first_probe * 3 * of.components + index);
  const int64_t point = index / of.components, component = index % of.components;
  return time * ((double)(of.tags[point] + 1000 * component) + of.coords[2 * point] + 3 * of.coords[2 * point + 1]);
}

static inline void set_state(state *self, double time) {
  self->time = time;
  for (int i = 0; i < 3; i++) self->counters[i] = i * time;
  for (const sample *field = self->fields; field < self->fields + FIELDS; field++) {
    for (int64_t i = 0; i < field->size * field->components; i++) field->values[i] = due_value(self, *field, i, time);
    stored(*field);
  }
}

// The tolerance is relative to the largest value.
static inline void expect_state(const state *self, double time, double tolerance) {
  EXPECT(self->time == time && self->counters[2] == 2 * time);
  for (const sample *field = self->fields; field < self->fields + FIELDS; field++) {
    const double *values = fetch(*field);
    for (int64_t i = 0; i < field->size * field->components; i++)
      EXPECT_NEAR(values[i], due_value(self, *field, i, time), 2000 * time * tolerance);
  }
}
