// The Maxwellian of kinetic.dg has the density that it is given, and the mean velocity and energy of a Gaussian that is
// sampled at each cell's Gauss points. Arguments: CD, VD, and an order of at least 2.
#include "maxwellian.h"

#include "Inputs/samples.h"
#include "element/points.h"

enum { CONF_CELLS = 3, SIDE = 2 }; // the second along each axis of velocity
static const double width = 1.5;

static double centre(int cell) { return (cell - 0.4) * width; }
static double drift(int cell, int axis) { return 0.3 * cell - 0.2 * axis; }
static double temperature(int cell) { return 1 + 0.25 * cell; }

static double mean_power(int order, double u, double T, int power) {
  const dg_rule line = dg_line_rule(&sample_arena, DG_GAUSS, order);
  double sum = 0, total = 0;
  for (int cell = 0; cell < SIDE; cell++)
    for (int q = 0; q <= order; q++) {
      const double v = centre(cell) + line.points.entries[q] * width / 2;
      const double weight = line.weights.entries[q] * exp(-(v - u) * (v - u) / (2 * T));
      sum += weight * pow(v, power), total += weight;
    }
  return sum / total;
}

int main(int argc, char **argv) {
  EXPECT(argc == 4);
  const int64_t cd = integer_from(argv[1]), vd = integer_from(argv[2]), vel_cells = llround(pow(SIDE, (double)vd));
  const int order = integer_from(argv[3]);
  maxwellian_plan *plan;
  EXPECT_OK(maxwellian_create(CONF_CELLS, vel_cells, &plan));
  const dg_space *x = maxwellian_space_X(plan), *vel = maxwellian_space_Vel(plan);
  const sample n = new_sample(x, 0, 1), u = new_sample(x, 0, (int)vd), T = new_sample(x, 0, 1),
               w = new_sample(vel, 0, (int)vd), dv = new_sample(vel, 0, (int)vd),
               f = new_sample(maxwellian_space_Z(plan), 0, 1), m0 = new_sample(x, 0, 1), m1 = new_sample(x, 0, (int)vd),
               m2 = new_sample(x, 0, 1);
  for (int64_t i = 0; i < vel_cells * vd; i++) w.values[i] = centre((int)(i / vd >> i % vd) & 1), dv.values[i] = width;

  // The density slopes along the first axis. The drift and the temperature are constant in each cell.
  const int64_t modes = n.size / CONF_CELLS;
  const double constant = pow(2, (double)cd / 2); // the first mode of the function 1
  for (int c = 0; c < CONF_CELLS; c++) {
    n.values[c * modes] = (2 + c) * constant, n.values[c * modes + 1] = 0.3;
    T.values[c * modes] = temperature(c) * constant;
    for (int a = 0; a < vd; a++) u.values[c * modes * vd + a] = drift(c, a) * constant;
  }
  stored(n), stored(u), stored(T), stored(w), stored(dv);
  EXPECT_OK(maxwellian_maxwellian(plan, n.field, u.field, T.field, w.field, dv.field, f.field));
  EXPECT_OK(maxwellian_moments(plan, f.field, w.field, dv.field, m0.field, m1.field, m2.field));
  fetch(m0), fetch(m1), fetch(m2);

  for (int64_t i = 0; i < n.size; i++) {
    const int c = (int)(i / modes);
    double energy = 0;
    for (int a = 0; a < vd; a++) {
      EXPECT_NEAR(m1.values[i * vd + a], n.values[i] * mean_power(order, drift(c, a), temperature(c), 1), 1e-12);
      energy += mean_power(order, drift(c, a), temperature(c), 2);
    }
    EXPECT_NEAR(m0.values[i], n.values[i], 1e-12);
    EXPECT_NEAR(m2.values[i], n.values[i] * energy, 1e-12);
  }
  free_samples();
  maxwellian_destroy(plan);
}
