// Takes a few steps of a flow on a curved mesh, and checks that neither the number of threads nor that of the elements
// and their vertices changes the answer. Usage: repeatable PATTERN CELLS [periodic]
#include <omp.h>

#include "Inputs/grids.h"
#include "numerics/Inputs/runge_kutta.h"
#include "repeatable.h"

typedef struct {
  sample u;
  double reduced[6];
} outcome;

static int dim;

static double flow(const double x[3], int component) {
  return (component == 0 ? 1 : component == dim + 1 ? 2.5 : 0) + 0.1 * sin(5 * x[0] - 4 * x[1] + 3 * x[2] + component);
}

static outcome run(const dg_mesh *mesh, int planned_threads, int threads) {
  repeatable_plan *plan;
  omp_set_num_threads(planned_threads);
  EXPECT_OK(repeatable_create(mesh, &plan));
  omp_set_num_threads(threads);
  outcome made = {filled(new_sample(repeatable_space_V(plan), dim, dim + 2), flow)};
  const sample k = new_sample(repeatable_space_V(plan), dim, dim + 2);
  for (int s = 0; s < STAGES; s++)
    EXPECT_OK(repeatable_stage(plan, made.u.field, k.field, stages[s].a, stages[s].b, 5e-5));
  EXPECT_OK(repeatable_monitor(plan, made.u.field, &made.reduced[1], &made.reduced[0]));
  const double change = distance_from(made.u, flow);
  EXPECT(change > 1e-5 && change < 0.1);
  repeatable_destroy(plan);
  return made;
}

static bool have_same_bits(const double *a, const double *b, int64_t count) {
  return memcmp((const char *)a, (const char *)b, count * sizeof(double)) == 0;
}

static double distance_between(const double *a, const double *b, int count) {
  double largest = 0;
  for (int i = 0; i < count; i++) largest = worse(largest, fabs(a[i] - b[i]));
  return largest;
}

// Pairs the points by their element's tag and their position. In `ordered` the tags count up from 1.
static void expect_same_field(sample ordered, sample shuffled) {
  int64_t *starts = DG_NEW(&sample_arena, int64_t, ordered.size + 1);
  for (int64_t p = ordered.size - 1; p >= 0; p--) starts[ordered.tags[p]] = p;
  for (int64_t p = 0; p < shuffled.size; p++) {
    int64_t q = starts[shuffled.tags[p]];
    while (q < ordered.size && distance_between(&ordered.coords[q * dim], &shuffled.coords[p * dim], dim) > 1e-12) q++;
    EXPECT(q < ordered.size && ordered.tags[q] == shuffled.tags[p]);
    EXPECT_NEAR(distance_between(&ordered.values[q * (dim + 2)], &shuffled.values[p * (dim + 2)], dim + 2), 0, 1e-13);
  }
}

int main(int argc, char **argv) {
  EXPECT(argc >= 3);
  grid wanted = {pattern_named(argv[1]), integer_from(argv[2]), BLENDED, 2, .is_periodic = argc > 3};
  dg_mesh *mesh = make_grid(wanted);
  dim = dg_mesh_dim(mesh);
  const outcome first = run(mesh, 1, 1);
  static const int threads[][2] = {{2, 2}, {3, 3}, {7, 7}, {7, 2}, {2, 3}}; // when planning, and when running
  for (int t = 0; t < DG_COUNT(threads); t++) {
    const outcome other = run(mesh, threads[t][0], threads[t][1]);
    EXPECT(have_same_bits(first.u.values, other.u.values, first.u.size * first.u.components));
    EXPECT(have_same_bits(first.reduced, other.reduced, DG_COUNT(first.reduced)));
  }
  dg_mesh_destroy(mesh);

  wanted.is_shuffled = true;
  mesh = make_grid(wanted);
  const outcome shuffled = run(mesh, 2, 2);
  expect_same_field(first.u, shuffled.u);
  EXPECT_NEAR(distance_between(first.reduced, shuffled.reduced, DG_COUNT(first.reduced)) / first.reduced[1], 0, 1e-13);
  dg_mesh_destroy(mesh);
  free_samples();
}
