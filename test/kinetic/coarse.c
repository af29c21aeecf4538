// A projection from too few points for its basis still returns the functions that they determine.
// RUN: %{run} %s %S/Inputs/coarse.dg
#include "coarse.h"
#include "Inputs/samples.h"

int main(void) {
  coarse_plan *plan;
  EXPECT_OK(coarse_create(5, &plan));
  sample results[3];
  for (int r = 0; r < 3; r++) results[r] = new_sample(coarse_space_Cubic(plan), 0, 1);
  EXPECT_OK(coarse_both_ways(plan, random_field(coarse_space_Linear(plan), 1).field, results[0].field, results[1].field,
                             results[2].field));
  for (int r = 1; r < 3; r++)
    for (int i = 0; i < results[0].size; i++) EXPECT_NEAR(fetch(results[r])[i], fetch(results[0])[i], 1e-14);
  free_samples();
  coarse_destroy(plan);
}
