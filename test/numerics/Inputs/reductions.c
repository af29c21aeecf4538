// Checks reductions.dg against plain loops, on meshes of 1 to CELLS cells along each axis.
// Usage: reductions PATTERN CELLS TOLERANCE
#include "reductions.h"
#include "Inputs/grids.h"

typedef dg_status reducer(reductions_plan *plan, const dg_field *f, double *all, dg_field *each);

static reductions_plan *plan;
static double tolerance;

// `got` has the sums, the least and the greatest of two components.
static void expect_reduced(const double *values, int64_t count, const double got[6]) {
  for (int c = 0; c < 2; c++) {
    double sum = 0, least = INFINITY, greatest = -INFINITY;
    for (int64_t p = 0; p < count; p++) {
      const double value = values[2 * p + c];
      sum += value, least = -worse(-least, -value), greatest = worse(greatest, value);
    }
    if (isnan(sum)) {
      EXPECT(isnan(got[c]) && isnan(got[2 + c]) && isnan(got[4 + c]));
      continue;
    }
    EXPECT(got[2 + c] == least && got[4 + c] == greatest);
    if (got[c] != sum) EXPECT_NEAR(got[c] / sum, 1, tolerance);
  }
}

static void check(reducer *reduce, sample f, sample each) {
  double all[6];
  EXPECT_OK(reduce(plan, stored(f).field, all, each.field));
  expect_reduced(fetch(f), f.size, all);
  fetch(each);
  for (int64_t e = 0, end = 0; e < each.size; e++) {
    const int64_t first = end;
    while (end < f.size && f.tags[end] == each.tags[e]) end++;
    expect_reduced(&f.values[2 * first], end - first, &each.values[6 * e]);
  }
}

// One component is positive and one negative, so that a padding of zeros would show, and a repeated item in the sums.
static void test_reducer(reducer *reduce, const dg_space *space) {
  const sample f = filled_at_random(new_sample(space, 0, 2), 1, 2),
               each = new_sample(reductions_space_Omega(plan), 0, 6);
  for (int64_t p = 0; p < f.size; p++) f.values[2 * p + 1] *= -1;
  check(reduce, f, each);
  static const double oddities[] = {NAN, INFINITY, -INFINITY};
  for (int trial = 0; trial < 24; trial++) {
    double *at = &f.values[(2 * f.size - 1) * (trial / 3) / 7];
    const double usual = *at;
    *at = oddities[trial % 3];
    check(reduce, f, each);
    *at = usual;
  }
}

static void test_use_in_the_same_kernel(void) {
  const sample u = filled_at_random(new_sample(reductions_space_V(plan), 0, 1), 1, 2);
  double *before = memcpy(new_reals(u.size), u.values, u.size * sizeof(double)), mean = 0, largest = 0, peak = 3;
  for (int64_t p = 0; p < u.size; p++) mean += before[p] / (double)u.size;
  for (int64_t p = 0; p < u.size; p++) largest = fmax(largest, fabs(before[p] - mean));
  EXPECT_OK(reductions_normalize(plan, u.field, &peak));
  EXPECT_NEAR(peak * largest, 3, 30 * tolerance);
  fetch(u);
  for (int64_t p = 0; p < u.size; p++) EXPECT_NEAR(u.values[p], 3 * (before[p] - mean) / largest, 30 * tolerance);
}

int main(int argc, char **argv) {
  EXPECT(argc == 4);
  tolerance = strtod(argv[3], NULL);
  for (int cells = 1; cells <= integer_from(argv[2]); cells += 1 + cells / 4) {
    dg_mesh *mesh = make_grid((grid){pattern_named(argv[1]), cells, .is_shuffled = true});
    EXPECT_OK(reductions_create(mesh, &plan));
    test_reducer(reductions_of_points, reductions_space_V(plan));
    test_reducer(reductions_of_faces, dg_space_faces(reductions_space_V(plan)));
    test_reducer(reductions_of_elements, reductions_space_Omega(plan));
    test_use_in_the_same_kernel();
    free_samples();
    reductions_destroy(plan);
    dg_mesh_destroy(mesh);
  }
}
