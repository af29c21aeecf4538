// column.dg: the plume against the same loop in C, and the solution of the tridiagonal system by its residual.
#include "programs.h"
#include "Inputs/arrays.h"

enum { NZ = 63 };

static sample between(const programs_plan *plan, double low, double high) {
  return filled_at_random(new_sample(programs_space_C(plan), 0, 1), low, high);
}

static void test_plume(programs_plan *plan) {
  const sample b = between(plan, -1, 1), air = between(plan, 0, 1), dz = between(plan, 0.5, 3);
  const sample w2 = between(plan, 0, 1), q = between(plan, 0, 1);
  EXPECT_OK(programs_plume(plan, b.field, air.field, dz.field, w2.field, q.field, 0.4));
  for (int64_t column = 0; column < b.size; column += NZ)
    for (int64_t i = column + 1; i < column + NZ; i++) {
      const double mixed = fmin(0.4 * dz.values[i], 1), kept = 1 - mixed;
      w2.values[i] = fmax(kept * w2.values[i - 1] + 2 * dz.values[i] * b.values[i - 1], 0);
      q.values[i] = w2.values[i] > 0 ? kept * q.values[i - 1] + mixed * air.values[i - 1] : air.values[i];
    }
  expect_field(w2, w2.values);
  expect_field(q, q.values);
}

static void test_solve(programs_plan *plan) {
  const sample a = between(plan, -1, 1), b = between(plan, 3, 4), c = between(plan, -1, 1), d = between(plan, -1, 1);
  const sample solution = between(plan, 0, 1);
  EXPECT_OK(programs_solve(plan, a.field, b.field, c.field, d.field, solution.field));
  const double *x = fetch(solution);
  for (int64_t i = 0; i < a.size; i++) {
    const double below = i % NZ ? a.values[i] * x[i - 1] : 0, above = (i + 1) % NZ ? c.values[i] * x[i + 1] : 0;
    EXPECT_NEAR(below + b.values[i] * x[i] + above, d.values[i], ROUNDING);
  }
}

int main(int argc, char **argv) {
  for (int a = 1; a < argc; a++) {
    programs_plan *plan;
    EXPECT_OK(programs_create(integer_from(argv[a]), &plan));
    test_plume(plan);
    test_solve(plan);
    free_samples();
    programs_destroy(plan);
  }
}
