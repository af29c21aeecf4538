// Compiled, the solvers give what they give at compile time, where the other tests check them.
// RUN: %{run} %s %S/Inputs/in_kernels.dg
#include "in_kernels.h"
#include "Inputs/expect.h"

int main(void) {
  in_kernels_plan *plan;
  EXPECT_OK(in_kernels_create(&plan));
  for (int drift = -4; drift <= 4; drift++) {
    double error;
    EXPECT_OK(in_kernels_compare(plan, drift, &error));
    EXPECT_NEAR(error, 0, 1e-13);
  }
  in_kernels_destroy(plan);
}
