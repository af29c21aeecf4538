// Runs advection.dg on two meshes, and checks its order and that the total changes by what crossed the boundary.
// Usage: advection P [PATTERN:GEOMETRY:GEOMETRY_ORDER:CELLS]...     The second mesh has twice the cells.
#include "advection.h"
#include "Inputs/grids.h"
#include "numerics/Inputs/runge_kutta.h"

static const double duration = 0.25;
static double largest_leak;

static int steps_for(grid wanted, int order) {
  const bool is_tensor = wanted.pattern < MIXED_2D && dg_shape_is_tensor(wanted.pattern);
  const bool has_cones = wanted.pattern == DG_TET || wanted.pattern == DG_PYRAMID || wanted.pattern == MIXED_3D;
  return (int)ceil(duration * wanted.cells * (order + 1) * (order + 2) * (has_cones ? 1.5 : is_tensor ? 0.75 : 1));
}

static double error_on(grid wanted, int order) {
  dg_mesh *mesh = make_grid(wanted);
  advection_plan *plan;
  EXPECT_OK(advection_create(mesh, &plan));
  dg_field *u = new_sample(advection_space_V(plan), 0, 1).field, *k = new_sample(advection_space_V(plan), 0, 1).field;
  double expected, slope = 0, total, error;
  EXPECT_OK(advection_start(plan, u));
  EXPECT_OK(advection_measure(plan, u, 0, &expected, &error));
  const int steps = steps_for(wanted, order);
  const double dt = duration / steps;
  for (int step = 0; step < steps; step++)
    for (int s = 0; s < STAGES; s++) {
      double inflow;
      EXPECT_OK(advection_stage(plan, u, k, stages[s].a, stages[s].b, dt, (step + stages[s].time) * dt, &inflow));
      slope = stages[s].a * slope + dt * inflow;
      expected += stages[s].b * slope;
    }
  EXPECT_OK(advection_measure(plan, u, duration, &total, &error));
  largest_leak = worse(largest_leak, fabs(total - expected));
  free_samples();
  advection_destroy(plan);
  dg_mesh_destroy(mesh);
  return error;
}

static grid grid_from(const char *text) {
  char words[4][16];
  EXPECT(sscanf(text, "%15[^:]:%15[^:]:%15[^:]:%15s", words[0], words[1], words[2], words[3]) == 4);
  return (grid){pattern_named(words[0]), integer_from(words[3]), index_of(words[1], geometry_names, GEOMETRY_COUNT),
                integer_from(words[2])};
}

int main(int argc, char **argv) {
  EXPECT(argc > 2);
  const int order = integer_from(argv[1]);
  bool has_passed = true;
  for (int i = 2; i < argc; i++) {
    grid wanted = grid_from(argv[i]);
    largest_leak = 0;
    const double coarse = error_on(wanted, order);
    wanted.cells *= 2;
    const double fine = error_on(wanted, order), rate = log2(coarse / fine);
    const bool is_right = rate >= order + 0.5 && fine < 0.1 && largest_leak < 1e-13;
    printf("%s, P = %d: errors %.2e and %.2e, order %.2f, leak %.1e%s\n", argv[i], order, coarse, fine, rate,
           largest_leak, is_right ? "" : ": FAILED");
    has_passed &= is_right;
  }
  return !has_passed;
}
