// Any distribution keeps its particles, and its momentum changes by the Lorentz force. Where the positions end,
// particles only leave. The examples check the rest.
//
// RUN: %{run} %s %S/Inputs/streaming.dg
#include "vlasov.h"
#include "Inputs/samples.h"

int main(void) {
  const dg_grid vel = {{3, 5}, {-1}, {2}, .faces = {NULL, (const double[]){-1, -0.5, 0, 0.25, 1, 3}}};
  vlasov_plan *periodic, *open;
  EXPECT_OK(vlasov_create(&(dg_grid){{3, 2}, .high = {1, 2}, .periodic = {true, true}}, &vel, &periodic));
  EXPECT_OK(vlasov_create(&(dg_grid){{3, 2}, .high = {1, 2}, .periodic = {false, true}}, &vel, &open));

  double rates[3], force[2];
  const dg_space *X = vlasov_space_X(periodic);
  EXPECT_OK(vlasov_balance(periodic, random_field(vlasov_space_Z(periodic), 1).field, random_field(X, 2).field,
                           random_field(X, 3).field, rates, force));
  EXPECT_NEAR(rates[0], 0, 1e-13);
  for (int i = 0; i < 2; i++) {
    EXPECT(fabs(force[i]) > 1e-3);
    EXPECT_NEAR(rates[1 + i], force[i], 1e-13);
  }

  // With f = 1, the two ends let out the integral of |vx| over y, vx and vy.
  dg_field *f = new_sample(vlasov_space_Z(open), 0, 1).field;
  X = vlasov_space_X(open);
  EXPECT_OK(vlasov_fill(open, f));
  EXPECT_OK(vlasov_balance(open, f, random_field(X, 2).field, random_field(X, 3).field, rates, force));
  EXPECT_NEAR(rates[0], -2 * (0.5 + 2) * 4, 1e-12);
  free_samples();
  vlasov_destroy(periodic);
  vlasov_destroy(open);
}
