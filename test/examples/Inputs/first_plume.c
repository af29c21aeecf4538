// Prints the error of the example's first plume, in one column.
#include "first_plume.h"
#include "Inputs/samples.h"

int main(void) {
  first_plume_plan *plan;
  EXPECT_OK(first_plume_create(1, &plan));
  const sample theta = new_sample(first_plume_space_C(plan), 0, 1);
  const sample heating = filled_at_random(new_sample(first_plume_space_Columns(plan), 0, 1), 0.2, 0.2);
  double error;
  EXPECT_OK(first_plume_start(plan, theta.field));
  EXPECT_OK(first_plume_check_plume(plan, theta.field, heating.field, &error));
  printf("error: %e\n", error);
  free_samples();
  first_plume_destroy(plan);
}
