// Carries an isentropic vortex across a periodic box, on two meshes. Usage: vortex P CELLS WIND_X WIND_Y
// The second mesh has twice the cells.
#include "vortex.h"
#include "Inputs/samples.h"
#include "element/basis.h"
#include "element/points.h"
#include "numerics/Inputs/runge_kutta.h"

// At the sides of the box the vortex has fallen to 1e-13.
static const double half_width = 8, strength = 5, heat_ratio = 1.4, duration = 0.5;
static double wind[2], now;

static double exact(const double x[3], int component) {
  const double dx = x[0] - wind[0] * (now - duration / 2), dy = x[1] - wind[1] * (now - duration / 2);
  const double swirl = strength / (2 * M_PI) * exp((1 - dx * dx - dy * dy) / 2);
  const double temperature = 1 - (heat_ratio - 1) / (2 * heat_ratio) * swirl * swirl;
  const double density = pow(temperature, 1 / (heat_ratio - 1)), u = wind[0] - swirl * dy, v = wind[1] + swirl * dx;
  return density * (double[]){1, u, v, temperature / (heat_ratio - 1) + (u * u + v * v) / 2}[component];
}

// The L2 norm, with a finer rule than the scheme's: at its own points the error is unusually small.
static double density_error(sample u, int order, int cells) {
  const dg_rule rule = dg_quadrature(&sample_arena, DG_QUAD, 2 * order + 4);
  const dg_matrix nodes = dg_default_nodes(&sample_arena, DG_QUAD, DG_GAUSS, order);
  const dg_matrix basis = dg_lagrange(&sample_arena, DG_QUAD, order, nodes, rule.points, DG_VALUE);
  const double *values = fetch(u), radius = half_width / cells;
  double sum = 0;
  for (int e = 0; e < cells * cells; e++)
    for (int q = 0; q < basis.rows; q++) {
      const int row = e / cells, column = e % cells;
      const double *xi = dg_row(rule.points, q);
      double error = exact(
          (double[3]){(2 * column + 1 + xi[0]) * radius - half_width, (2 * row + 1 + xi[1]) * radius - half_width}, 0);
      for (int n = 0; n < basis.columns; n++) error -= dg_row(basis, q)[n] * values[(e * basis.columns + n) * 4];
      sum += rule.weights.entries[q] * error * error;
    }
  return sqrt(sum) * radius;
}

static double error_on(int order, int cells) {
  dg_mesh *mesh;
  vortex_plan *plan;
  EXPECT_OK(dg_mesh_box(
      &(dg_box){DG_QUAD, {cells, cells}, {-half_width, -half_width}, {half_width, half_width}, {true, true}}, &mesh));
  EXPECT_OK(vortex_create(mesh, &plan));
  now = 0;
  const sample u = filled(new_sample(vortex_space_V(plan), 2, 4), exact), k = new_sample(vortex_space_V(plan), 2, 4);
  double before[4], after[4], fastest;
  EXPECT_OK(vortex_monitor(plan, u.field, before, &fastest));
  const int steps = (int)ceil(duration * fastest * cells / half_width * (order + 1) * (order + 1) / 4);
  for (int i = 0; i < steps * STAGES; i++)
    EXPECT_OK(vortex_stage(plan, u.field, k.field, stages[i % STAGES].a, stages[i % STAGES].b, duration / steps));
  now = duration;
  EXPECT_OK(vortex_monitor(plan, u.field, after, &fastest));
  double drift = 0;
  for (int c = 0; c < 4; c++) drift = worse(drift, fabs(after[c] / before[c] - 1));
  const double error = density_error(u, order, cells);
  printf("P = %d, %d cells: error %.2e, drift %.1e\n", order, cells, error, drift);
  EXPECT_NEAR(drift, 0, 1e-13);
  free_samples();
  vortex_destroy(plan);
  dg_mesh_destroy(mesh);
  return error;
}

int main(int argc, char **argv) {
  EXPECT(argc == 5);
  const int order = integer_from(argv[1]), cells = integer_from(argv[2]);
  wind[0] = strtod(argv[3], NULL), wind[1] = strtod(argv[4], NULL);
  const double coarse = error_on(order, cells), rate = log2(coarse / error_on(order, 2 * cells));
  printf("P = %d: order %.2f\n", order, rate);
  EXPECT(rate >= order + 0.5);
}
