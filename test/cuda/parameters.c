// More reals than the 4 KiB of a launch's parameters hold.
// REQUIRES: ptxas
// RUN: echo 'set Cells; kernel scale(in w: real[520], in x: Cells, out y: Cells[520]) { y = w * x }' > %t.dg
// RUN: %{simulate} %s %t.dg
#include "parameters.h"
#include "Inputs/samples.h"

enum { WEIGHTS = 520, CELLS = 200 };

int main(void) {
  parameters_plan *plan;
  EXPECT_OK(parameters_create(CELLS, &plan));
  const sample x = filled_at_random(new_sample(parameters_space_Cells(plan), 0, 1), 1, 2);
  const sample y = new_sample(parameters_space_Cells(plan), 0, WEIGHTS);
  for (int call = 0; call < 2; call++) {
    double weights[WEIGHTS];
    for (int k = 0; k < WEIGHTS; k++) weights[k] = next_random();
    EXPECT_OK(parameters_scale(plan, weights, x.field, y.field));
    fetch(y);
    for (int i = 0; i < CELLS * WEIGHTS; i++) EXPECT(y.values[i] == weights[i % WEIGHTS] * x.values[i / WEIGHTS]);
  }
  free_samples();
  parameters_destroy(plan);
}
