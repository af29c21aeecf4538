// Stacked fields whose every value follows from its element, position, level and component.
#pragma once

#include <dg_checkpoint.h>

#include "Inputs/grids.h"
#include "stacks.h"

enum { FIELDS = 3 };

static const int level_counts[FIELDS] = {3, 4, 4};

typedef struct {
  stacks_plan *plan;
  sample fields[FIELDS];
  dg_checkpoint_entry entries[FIELDS];
} state;

static inline dg_mesh *mixed_mesh(void) { return make_grid((grid){MIXED_2D, 4, STRAIGHT}); }

static inline state state_on(dg_mesh *mesh) {
  static const char *const names[FIELDS] = {"q", "w", "at quadrature"};
  state made;
  EXPECT_OK(stacks_create(mesh, &made.plan));
  dg_mesh_destroy(mesh);
  const dg_space *spaces[FIELDS] = {stacks_space_Layers(made.plan), stacks_space_Coarse(made.plan),
                                    stacks_space_Sampled(made.plan)};
  for (int f = 0; f < FIELDS; f++) {
    made.fields[f] = new_sample(spaces[f], 2, 2);
    made.entries[f] = (dg_checkpoint_entry){names[f], made.fields[f].field};
  }
  return made;
}

// A whole number, which single precision holds too.
static inline double due_value(sample of, int levels, int64_t index) {
  const int64_t point = index / 2;
  const double place = floor(97.3 * of.coords[2 * point] + 811.7 * of.coords[2 * point + 1] + 0.123);
  return 100 * (1000 * (double)of.tags[point] + place) + (double)(10 * (point % levels) + index % 2);
}

static inline void write_state(const char *path, state self) {
  for (int f = 0; f < FIELDS; f++) {
    const sample field = self.fields[f];
    for (int64_t i = 0; i < 2 * field.size; i++) field.values[i] = due_value(field, level_counts[f], i);
    stored(field);
  }
  EXPECT_OK(dg_checkpoint_write(path, self.entries, FIELDS));
  stacks_destroy(self.plan);
}

static inline void expect_state(const char *path, state self) {
  EXPECT_OK(dg_checkpoint_read(path, self.entries, FIELDS));
  for (int f = 0; f < FIELDS; f++) {
    const double *values = fetch(self.fields[f]);
    for (int64_t i = 0; i < 2 * self.fields[f].size; i++)
      EXPECT(values[i] == due_value(self.fields[f], level_counts[f], i));
  }
  stacks_destroy(self.plan);
}
