// stacked PATTERN GEOMETRY. -DWITH_MPI spreads the mesh over the ranks.
#ifdef WITH_MPI
#include <dg_mpi.h>
#endif

#include "Inputs/grids.h"
#include "stacked.h"

#ifdef SINGLE_PRECISION
static const double rounding = 2e-4;
#else
static const double rounding = 1e-12;
#endif

enum { NZ = 5, RESULTS = 5 };

static sample random_sample(const dg_space *space, int dim) {
  const sample made = new_sample(space, dim, 1);
  for (int64_t i = 0; i < made.size; i++) made.values[i] = (float)next_random();
  return stored(made);
}

static void check_levels(stacked_plan *plan, sample q, sample b) {
  const sample r = new_sample(stacked_space_C(plan), 0, RESULTS), level = new_sample(stacked_space_V(plan), 0, 1),
               wanted = new_sample(stacked_space_V(plan), 0, RESULTS);
  double totals[3], own[3], sums[3] = {0};
  EXPECT_OK(stacked_stacked(plan, q.field, b.field, r.field));
  EXPECT_OK(stacked_stacked_totals(plan, q.field, totals));
  fetch(r);
  for (int k = 0; k < NZ; k++) {
    for (int64_t p = 0; p < level.size; p++) level.values[p] = q.values[p * NZ + k];
    EXPECT_OK(stacked_flat(plan, stored(level).field, b.field, wanted.field));
    EXPECT_OK(stacked_flat_totals(plan, level.field, own));
    sums[0] += own[0], sums[1] += own[1], sums[2] = fmax(sums[2], own[2]);
    fetch(wanted);
    for (int c = 0; c < RESULTS; c++) {
      double largest = 0;
      for (int64_t p = 0; p < level.size; p++) largest = fmax(largest, fabs(wanted.values[p * RESULTS + c]));
      for (int64_t p = 0; p < level.size; p++)
        EXPECT_NEAR(r.values[(p * NZ + k) * RESULTS + c], wanted.values[p * RESULTS + c], rounding * largest);
    }
  }
  for (int c = 0; c < 3; c++) EXPECT_NEAR(totals[c], sums[c], rounding * sums[c]);
}

static void check_columns(stacked_plan *plan, sample q, sample b) {
  const sample above = new_sample(stacked_space_I(plan), 0, 1), total = new_sample(stacked_space_V(plan), 0, 1);
  const double *before = memcpy(new_reals(q.size), q.values, q.size * sizeof(double));
  EXPECT_OK(stacked_columns(plan, q.field, b.field, above.field, total.field));
  fetch(q), fetch(above), fetch(total);
  for (int64_t p = 0; p < b.size; p++) {
    double sum = b.values[p];
    for (int k = 0; k < NZ; k++) {
      const double added = before[p * NZ + k] * b.coords[p * b.dim];
      EXPECT(q.coords[(p * NZ + k) * q.dim] == b.coords[p * b.dim] && q.tags[p * NZ + k] == b.tags[p]);
      EXPECT_NEAR(above.values[p * (NZ + 1) + k], sum, rounding);
      EXPECT_NEAR(q.values[p * NZ + k], added + k, rounding);
      sum += added;
    }
    EXPECT_NEAR(total.values[p], sum, rounding);
    EXPECT_NEAR(above.values[p * (NZ + 1) + NZ], sum, rounding);
  }
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  dg_mesh *mesh = make_grid((grid){pattern_named(argv[1]), strcmp(argv[1], "hex") ? 6 : 3,
                                   index_of(argv[2], geometry_names, GEOMETRY_COUNT), .order = 2, .is_periodic = true,
                                   .is_shuffled = true});
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  dg_mesh *whole = mesh;
  EXPECT_OK(dg_mesh_scatter_mpi(MPI_COMM_WORLD, whole, &mesh));
  dg_mesh_destroy(whole);
#endif
  stacked_plan *plan;
  EXPECT_OK(stacked_create(mesh, &plan));
  const sample q = random_sample(stacked_space_C(plan), dg_mesh_dim(mesh)),
               b = random_sample(stacked_space_V(plan), dg_mesh_dim(mesh));
  EXPECT(q.size == NZ * b.size);
  check_levels(plan, q, b);
  check_columns(plan, q, b);
  free_samples();
  stacked_destroy(plan);
  dg_mesh_destroy(mesh);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
