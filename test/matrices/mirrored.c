// A dense matrix with a mirror symmetry is applied by halves, and one that only nearly has one is left whole.
// RUN: %{run} %s %S/Inputs/mirrored.dg -- 0
// RUN: %{run} %s %S/Inputs/mirrored.dg -D SKEW=1e-9 -- 1e-9
// RUN: dgc %S/Inputs/mirrored.dg -o %t.o --report=json | FileCheck %s --check-prefix=HALVED
// RUN: dgc %S/Inputs/mirrored.dg -o %t.o --report=json -D SKEW=1e-9 | FileCheck %s --check-prefix=WHOLE
//
// Two products of 20 by 20, and 40 sums before and after; against one of 40 by 40.
// HALVED-COUNT-2: "flops_per_item": 1680
// WHOLE-COUNT-2: "flops_per_item": 3200
#include "mirrored.h"

#include "Inputs/expect.h"

enum { ITEMS = 11, POINTS = 40 };

static double entry(bool is_odd, int i, int j, double skew) {
  const double x = 7 * i % POINTS - 19.5, y = 11 * j % POINTS - 19.5;
  return is_odd ? copysign(2, y) + sin(x * y * y / 30 + y + skew) : 2 + cos(x * y + x * x / 9 + skew * x);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const double skew = strtod(argv[1], NULL);
  double u[ITEMS][POINTS], v[ITEMS][POINTS];
  for (int k = 0; k < ITEMS * POINTS; k++) u[k / POINTS][k % POINTS] = sin(k * k);
  mirrored_plan *plan;
  EXPECT_OK(mirrored_create(ITEMS, &plan));
  for (int is_odd = 0; is_odd < 2; is_odd++) {
    EXPECT_OK((is_odd ? mirrored_apply_odd : mirrored_apply_even)(plan, *u, *v));
    for (int item = 0; item < ITEMS; item++)
      for (int i = 0; i < POINTS; i++) {
        double sum = 0;
        for (int j = 0; j < POINTS; j++) sum += entry(is_odd, i, j, skew) * u[item][j];
        EXPECT_NEAR(v[item][i], sum, 1e-12);
      }
  }
  mirrored_destroy(plan);
}
