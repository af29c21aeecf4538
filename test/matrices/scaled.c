// A row that is far smaller than others keeps its own accuracy: written out, as a loop, and in a folded product.
// RUN: %{run} %s %S/Inputs/scaled.dg -D N=4 -- 4
// RUN: %{run} %s %S/Inputs/scaled.dg -D N=40 -- 40
#include "scaled.h"

#include "Inputs/expect.h"

enum { MOST_POINTS = 40 };

static double entry(int n, int i, int j) { return i == 0 || i == n - 1 ? 1e20 * (i == j) : sin(1 + i + 3 * j * j); }

// `y` is (own * A + mirrored * A turned upside down) x.
static void expect_product(int n, const double *x, const double *y, double own, double mirrored) {
  for (int i = 0; i < n; i++) {
    double sum = 0, scale = 0;
    for (int j = 0; j < n; j++) {
      const double a = own * entry(n, i, j) + mirrored * entry(n, n - 1 - i, n - 1 - j);
      sum += a * x[j], scale += fabs(a);
    }
    EXPECT_NEAR(y[i], sum, 1e-14 * scale);
  }
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const int n = (int)strtol(argv[1], NULL, 10);
  double x[MOST_POINTS], y[MOST_POINTS];
  for (int j = 0; j < MOST_POINTS; j++) x[j] = cos(j * j);
  scaled_plan *plan;
  EXPECT_OK(scaled_create(1, &plan));
  EXPECT_OK(scaled_uneven(plan, x, y));
  expect_product(n, x, y, 1, 0);
  EXPECT_OK(scaled_even(plan, x, y));
  expect_product(n, x, y, 1, 1);
  EXPECT_OK(scaled_product(plan, x, y));
  expect_product(n, x, y, 2, 0);
  scaled_destroy(plan);
}
