// Writes the files that read_slices.py reads, into out/.
#pragma once

#include "Inputs/samples.h"
#include "phase.h"

static const dg_grid conf = {{4, 3}, {0, -1}, {0, 2}, .faces = {(const double[]){0, 0.5, 0.75, 2, 3}}};
static const dg_grid vel = {{2, 5}, {-1}, {1}, .faces = {NULL, (const double[]){-2, -1.5, 0, 0.25, 1, 2}}};

typedef struct {
  phase_plan *plan;
  dg_field *f, *values, *centre, *e, *speed;
} fields;

static inline dg_field *field_on(const dg_space *space, int components) {
  return new_sample(space, 0, components).field;
}

static inline fields fields_on(const dg_grid *first, const dg_grid *second) {
  phase_plan *plan;
  EXPECT_OK(phase_create(first, second, &plan));
  const fields made = {plan,
                       field_on(phase_space_Z(plan), 2),
                       field_on(phase_space_Q(plan), 1),
                       field_on(phase_space_Phase(plan), 4),
                       field_on(phase_space_X(plan), 2),
                       field_on(phase_space_Vel(plan), 1)};
  EXPECT_OK(phase_fill(plan, made.f, made.values, made.centre, made.e, made.speed));
  return made;
}

static inline void write_slice(const char *path, fields all, dg_slice slice) {
  const dg_output outputs[] = {
      {"f", all.f, 1, 1, &slice}, {"values", all.values, .slice = &slice}, {"centre", all.centre, .slice = &slice}};
  EXPECT_OK(dg_vtu_write(path, outputs, 3));
}

static inline void write_slices(fields all) {
  write_slice("out/cube.vtu", all, (dg_slice){{[1] = true}, {[1] = 0.3}});
  write_slice("out/cube_at_x.vtu", all, (dg_slice){{true}, {2.5}});
  write_slice("out/on_faces.vtu", all, (dg_slice){{[1] = true, [3] = true}, {[1] = 2, [3] = 0.25}});
  write_slice("out/line.vtu", all, (dg_slice){{true, true, true}, {0, -1, 0.9}});

  // A factor's fields go with the slices that leave its axes.
  const dg_slice still = {{[2] = true, [3] = true}}, left = {{true, true}, {0.1, 0}}, right = {{true, true}, {3, 0}};
  const dg_output in_space[] = {{"e", all.e}, {"f", all.f, 1, 1, &still}};
  const dg_output in_velocity[] = {{"speed", all.speed}, {"left", all.f, 1, 1, &left}, {"right", all.f, 1, 1, &right}};
  EXPECT_OK(dg_vtu_write("out/space.vtu", in_space, 2));
  dg_series *series;
  EXPECT_OK(dg_series_create("out/velocity.pvd", &series));
  EXPECT_OK(dg_series_write(series, 0.5, in_velocity, 3));
  dg_series_destroy(series);
}
