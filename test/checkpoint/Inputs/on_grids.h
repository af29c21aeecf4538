// A state on grids whose every value follows from its cell's number.
#pragma once

#include <dg_checkpoint.h>

#include "Inputs/samples.h"
#include "gridded.h"

enum { FIELDS = 5, KINDS = 6 };

static const dg_grid conf = {{4}, {0}, {2}, {true}};
static const dg_grid vel = {{6}, .faces = {(const double[]){-3, -1, -0.5, 0, 0.5, 1, 3}}};

typedef struct {
  gridded_plan *plan;
  sample fields[FIELDS];
  dg_checkpoint_entry entries[FIELDS];
} state;

static inline state state_on(dg_grid first, dg_grid second) {
  static const char *const names[FIELDS] = {"f", "em", "values", "weights", "charges"};
  state made;
  EXPECT_OK(gridded_create(&first, &second, KINDS, 4, &made.plan));
  const dg_space *spaces[FIELDS] = {gridded_space_Mixed(made.plan), gridded_space_X(made.plan),
                                    gridded_space_Q(made.plan), gridded_space_Vel(made.plan),
                                    gridded_space_Species(made.plan)};
  for (int f = 0; f < FIELDS; f++) {
    made.fields[f] = new_sample(spaces[f], 0, 2);
    made.entries[f] = (dg_checkpoint_entry){names[f], made.fields[f].field};
  }
  return made;
}

static inline double due_value(sample of, int64_t index) {
  const int64_t cell = of.tags[index / 2];
  int64_t start = index / 2;
  while (start > 0 && of.tags[start - 1] == cell) start--;
  return (double)(100 * cell + index - 2 * start + 1);
}

static inline void write_state(const char *path, state self) {
  for (const sample *field = self.fields; field < self.fields + FIELDS; field++) {
    for (int64_t i = 0; i < 2 * field->size; i++) field->values[i] = due_value(*field, i);
    stored(*field);
  }
  EXPECT_OK(dg_checkpoint_write(path, self.entries, FIELDS));
  gridded_destroy(self.plan);
}

static inline void expect_state(const char *path, state self) {
  EXPECT_OK(dg_checkpoint_read(path, self.entries, FIELDS));
  for (const sample *field = self.fields; field < self.fields + FIELDS; field++) {
    const double *values = fetch(*field);
    for (int64_t i = 0; i < 2 * field->size; i++) EXPECT(values[i] == due_value(*field, i));
  }
  gridded_destroy(self.plan);
}
