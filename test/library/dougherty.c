// The Dougherty operator is the Ornstein-Uhlenbeck process, under which the moment of the Hermite polynomial of degree
// n fades as exp(-n t). It keeps particles to rounding, and momentum and energy but for the tails that the grid cuts
// off.
//
// RUN: %{run} %s %S/Inputs/collisions.dg
#include "dougherty.h"
#include "Inputs/samples.h"

enum { STEPS_IN_A_UNIT = 256, END = 4 };

typedef struct {
  double kept[4], hermite[3], distance;
} measures;

static measures measure(dougherty_plan *plan, const dg_field *f) {
  measures found;
  EXPECT_OK(dougherty_measure(plan, f, found.kept, found.hermite, &found.distance));
  return found;
}

int main(void) {
  double speeds[23]; // the cells along vy are narrowest in the middle
  for (int i = 0; i <= 22; i++) speeds[i] = (i - 11) * (0.6 + 0.01 * abs(i - 11));
  dougherty_plan *plan;
  EXPECT_OK(
      dougherty_create(&(dg_grid){{2}, {0}, {1}}, &(dg_grid){{32, 22}, {-8}, {8}, .faces = {NULL, speeds}}, &plan));
  dg_field *f = new_sample(dougherty_space_Z(plan), 0, 1).field, *df = new_sample(dougherty_space_Z(plan), 0, 1).field;
  double stages[5][3];
  EXPECT_OK(dougherty_start(plan, f, *stages));
  measures at[END + 1] = {measure(plan, f)};
  for (int t = 1; t <= END; t++) {
    for (int step = 0; step < STEPS_IN_A_UNIT; step++)
      for (int s = 0; s < 5; s++)
        EXPECT_OK(dougherty_stage(plan, f, df, stages[s][0], stages[s][1], 1.0 / STEPS_IN_A_UNIT));
    at[t] = measure(plan, f);
  }
  for (int n = 2; n <= 4; n++) EXPECT_NEAR(log(at[0].hermite[n - 2] / at[1].hermite[n - 2]), n, 1e-3 * n);
  EXPECT_NEAR(at[END].kept[0], at[0].kept[0], 1e-13);
  for (int i = 1; i < 4; i++) EXPECT_NEAR(at[END].kept[i], at[0].kept[i], 1e-10);

  // What is left is the error of the basis, which is below a hundredth of the first distance.
  EXPECT(at[END].distance < at[0].distance / 100);
  free_samples();
  dougherty_destroy(plan);
}
