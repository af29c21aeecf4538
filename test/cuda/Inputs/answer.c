// Runs rhs(u, du) once on a shuffled grid and prints the number of elements. It then saves du, or compares it with what
// another target has saved. Usage: answer PATTERN CELLS GEOMETRY periodic|bounded COMPONENTS [FILE [TOLERANCE]]
#include "answer.h"
#include "Inputs/grids.h"

static int components;

// Like a gas: the first component is near 1 and the last near 3.
static double state(const double x[3], int c) {
  return (c == 0 ? 1 : c == components - 1 ? 3 : 0.2) + 0.1 * sin(5 * x[0] - 4 * x[1] + 3 * x[2] + c);
}

static void save(const char *path, const double *values, size_t count) {
  FILE *file = fopen(path, "wb");
  EXPECT(file && fwrite(values, sizeof *values, count, file) == count && fclose(file) == 0);
}

static void compare(const char *path, const double *values, size_t count, double tolerance) {
  double *wanted = new_reals((int64_t)count), error = 0, scale = 0;
  FILE *file = fopen(path, "rb");
  EXPECT(file && fread(wanted, sizeof *wanted, count, file) == count && fclose(file) == 0);
  for (size_t i = 0; i < count; i++)
    error = worse(error, fabs(values[i] - wanted[i])), scale = worse(scale, fabs(wanted[i]));
  EXPECT_NEAR(error / scale, 0, tolerance);
}

int main(int argc, char **argv) {
  EXPECT(argc >= 6);
  const geometry form = index_of(argv[3], geometry_names, GEOMETRY_COUNT);
  dg_mesh *mesh = make_grid((grid){pattern_named(argv[1]), integer_from(argv[2]), form, form >= CURVED ? 2 : 1,
                                   strcmp(argv[4], "periodic") == 0, .is_shuffled = true});
  components = integer_from(argv[5]);
  answer_plan *plan;
  EXPECT_OK(answer_create(mesh, &plan));
  const sample u = filled(new_sample(answer_space_V(plan), dg_mesh_dim(mesh), components), state);
  const sample du = new_sample(answer_space_V(plan), u.dim, components);
  EXPECT_OK(answer_rhs(plan, u.field, du.field));
  printf("%lld\n", (long long)dg_mesh_element_count(mesh));
  if (argc == 7) save(argv[6], fetch(du), du.size * components);
  if (argc == 8) compare(argv[6], fetch(du), du.size * components, strtod(argv[7], NULL));
  free_samples();
  answer_destroy(plan);
  dg_mesh_destroy(mesh);
}
