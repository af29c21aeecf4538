// A reduction onto a leading factor fills that factor's padding too, so dividing by it raises no trap.
// RUN: %{run} %s %S/Inputs/padding.dg
#include "padding.h"

#include <fenv.h>
#include <omp.h>

#include "Inputs/expect.h"

enum { ROWS = 3, COLUMNS = 5 };

int main(void) {
  omp_set_num_threads(1); // the traps are a thread's own
  double values[ROWS][COLUMNS], reciprocals[ROWS];
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) values[i][j] = i + 1;
  padding_plan *plan;
  dg_field *x, *r;
  EXPECT_OK(padding_create(ROWS, COLUMNS, &plan));
  EXPECT_OK(dg_field_create(padding_space_Table(plan), 1, &x));
  EXPECT_OK(dg_field_create(padding_space_Rows(plan), 1, &r));
  EXPECT_OK(dg_field_set(x, *values));
  feenableexcept(FE_DIVBYZERO | FE_INVALID);
  EXPECT_OK(padding_reciprocal(plan, x, r));
  EXPECT_OK(dg_field_get(r, reciprocals));
  for (int i = 0; i < ROWS; i++) EXPECT_NEAR(reciprocals[i], 1.0 / (COLUMNS * (i + 1) * (i + 1)), 1e-16);
  dg_field_destroy(x);
  dg_field_destroy(r);
  padding_destroy(plan);
}
