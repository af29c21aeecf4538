// One call of rows.dg, for the simulator to count.
#include "rows.h"
#include "Inputs/arrays.h"

int main(void) {
  enum { ITEMS = 1024, COUNT = ITEMS * 5 * 3 };
  rows_plan *plan;
  EXPECT_OK(rows_create(ITEMS, &plan));
  double *x = random_values(COUNT), *wanted = new_reals(COUNT);
  for (int i = 0; i < COUNT; i++) wanted[i] = x[i - i % 3 + (i + 1) % 3];
  real *y = new_array(COUNT);
  EXPECT_OK(rows_turn(plan, array_of(x, COUNT), y));
  expect_array(y, wanted, COUNT);
  free_samples();
  rows_destroy(plan);
}
