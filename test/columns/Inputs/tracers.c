// tracers.dg against the same loop in C.
#include "tracers.h"
#include "Inputs/arrays.h"

enum { COLUMNS = 37, NZ = 6, TRACERS = 120 };

static double transport(const double *w, double (*q)[TRACERS]) {
  double speed = 0, total = 0;
  for (int k = 1; k < NZ; k++) {
    speed = (speed + w[k]) / 2;
    for (int i = 0; i < TRACERS; i++)
      q[k][i] += (q[k - 1][i] - (speed <= 0 ? 0 : i ? q[k][i - 1] : 1)) / (2 + speed * speed);
    total += q[k][TRACERS - 1];
  }
  return total;
}

int main(void) {
  tracers_plan *plan;
  EXPECT_OK(tracers_create(COLUMNS, &plan));
  const sample w = filled_at_random(new_sample(tracers_space_C(plan), 0, 1), -1, 1);
  const sample q = filled_at_random(new_sample(tracers_space_C(plan), 0, TRACERS), -1, 1);
  const sample total = new_sample(tracers_space_Columns(plan), 0, 1);
  EXPECT_OK(tracers_transport(plan, w.field, q.field, total.field));
  for (int i = 0; i < COLUMNS; i++)
    total.values[i] = transport(&w.values[i * NZ], (double (*)[TRACERS])q.values + i * NZ);
  expect_field(q, q.values);
  expect_field(total, total.values);
  free_samples();
  tracers_destroy(plan);
}
