// Mistakes in a dg_grid are refused, and an update that adds nothing changes no bit.
// RUN: %{run} %s %S/Inputs/refusals.dg --precision=f32
#include "refusals.h"
#include "Inputs/samples.h"

static const dg_grid line = {{3}, {0}, {1}}, square = {{2, 5}, {-1, -1}, {1, 1}};

#define EXPECT_REFUSED(words, ...)                                                                                     \
  EXPECT_ERROR(refusals_create(&line, &(dg_grid){__VA_ARGS__}, &plan), DG_ERROR_ARGUMENT, words)

static void refuse_grids(void) {
  refusals_plan *plan;
  EXPECT_ERROR(refusals_create(&line, NULL, &plan), DG_ERROR_ARGUMENT, "the grid Vel is NULL");
  EXPECT_ERROR(refusals_create(&square, &line, &plan), DG_ERROR_ARGUMENT, "axis 1 of the grid Vel cannot have 0 cells");
  EXPECT_REFUSED("axis 0 of the grid Vel cannot have -2 cells", {-2, 2}, .high = {1, 1});
  EXPECT_REFUSED("cannot have 9223372036854775807 cells", {2, INT64_MAX}, .high = {1, 1});
  EXPECT_REFUSED("Vel cannot have 1152921504606846976 items", {1 << 30, 1 << 30}, .high = {1, 1});
  EXPECT_REFUSED("axis 1 of the grid Vel goes from 0 to 0", {2, 2}, .high = {1});
  EXPECT_REFUSED("goes from 1 to -1; it needs finite positions that rise", {2, 2}, {1, 1}, {-1, -1});
  EXPECT_REFUSED("goes from 0 to nan", {2, 2}, .high = {NAN, 1});
  EXPECT_REFUSED("goes from -inf to 1", {2, 2}, {-INFINITY}, {1, 1});
  EXPECT_REFUSED("goes from 0 to 1e+39, which f32 cannot hold", {2, 2}, .high = {1e39, 1});
  EXPECT_REFUSED("goes from 0 to 1e-38, which f32 cannot hold", {2, 2}, .high = {1e-38, 1});
  EXPECT_REFUSED("has a cell, number 1, that goes from 2 to 2", {2, 2}, .high = {1}, .faces[1] = (double[]){0, 2, 2});
  EXPECT_REFUSED("has a cell, number 0, that goes from nan", {2, 2}, .high = {1}, .faces[1] = (double[]){NAN, 1, 2});
}

static void use_plan(void) {
  double faces[] = {0, 1, 4, 6}, centres[3], unused[1];
  refusals_plan *plan;
  EXPECT_OK(refusals_create(&(dg_grid){{3}, .faces = {faces}}, &square, &plan));
  faces[1] = NAN; // the plan has its own copy
  EXPECT_OK(dg_space_coords(refusals_space_Conf(plan), centres));
  EXPECT(centres[0] == 0.5 && centres[1] == 2.5 && centres[2] == 5);
  const dg_space *modes = refusals_space_Z(plan);
  EXPECT_ERROR(dg_space_coords(modes, unused), DG_ERROR_ARGUMENT, "Z have no place");
  EXPECT_ERROR(dg_space_coords(dg_space_faces(refusals_space_Q(plan)), unused), DG_ERROR_ARGUMENT, "faces of a grid");
  EXPECT(!dg_space_faces(refusals_space_Phase(plan)));

  const sample f = new_sample(modes, 0, 1), zero = new_sample(modes, 0, 1),
               on_faces = new_sample(dg_space_faces(modes), 0, 1);
  for (int i = 0; i < f.size; i++) f.values[i] = 1 + i / 256.0;
  EXPECT_ERROR(refusals_step(plan, f.field, on_faces.field, 1), DG_ERROR_ARGUMENT, "faces(Z)");
  EXPECT_OK(refusals_step(plan, stored(f).field, zero.field, 0.1));
  const double *after = fetch(f);
  for (int i = 0; i < f.size; i++) EXPECT(after[i] == 1 + i / 256.0);
  free_samples();
  refusals_destroy(plan);
}

int main(void) {
  refuse_grids();
  use_plan();
}
