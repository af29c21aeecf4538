// Compares kinetic.dg with what Gkeyll's kernels give. Arguments: the files' stem, and the cells in x and in v. With
// one more, the length of the velocity grid, which starts at -2.5, it compares the moments too.
#include "gkeyll.h"

#include "Inputs/samples.h"

static const char *stem;

static double *read_reals(const char *name, int64_t count) {
  char path[4096], word[64];
  snprintf(path, sizeof path, "%s_%s.txt", stem, name);
  FILE *file = fopen(path, "r");
  EXPECT(file);
  double *values = new_reals(count);
  for (int64_t i = 0; i < count; i++) {
    EXPECT(fscanf(file, "%63s", word) == 1);
    values[i] = strtod(word, NULL);
  }
  EXPECT(fscanf(file, "%63s", word) == EOF && fclose(file) == 0);
  return values;
}

static dg_field *field_from(const char *name, const dg_space *space) {
  sample made = new_sample(space, 0, 1);
  made.values = read_reals(name, made.size);
  return stored(made).field;
}

static void expect_file(const char *name, sample got) {
  const double *wanted = read_reals(name, got.size), *values = fetch(got);
  double largest = 0;
  for (int64_t i = 0; i < got.size; i++) largest = fmax(largest, fabs(wanted[i]));
  for (int64_t i = 0; i < got.size; i++) EXPECT_NEAR(values[i], wanted[i], 1e-13 * largest);
}

static void check_moments(gkeyll_plan *plan, const dg_field *f, double width) {
  const sample centres = new_sample(gkeyll_space_Vel(plan), 0, 1), widths = new_sample(gkeyll_space_Vel(plan), 0, 1);
  for (int64_t v = 0; v < centres.size; v++)
    centres.values[v] = -2.5 + ((double)v + 0.5) * width, widths.values[v] = width;
  const dg_space *x = gkeyll_space_X(plan);
  const sample m0 = new_sample(x, 0, 1), m1 = new_sample(x, 0, 1), m2 = new_sample(x, 0, 1);
  EXPECT_OK(gkeyll_moments(plan, f, stored(centres).field, stored(widths).field, m0.field, m1.field, m2.field));
  expect_file("m0", m0);
  expect_file("m1i", m1);
  expect_file("m2", m2);
}

int main(int argc, char **argv) {
  EXPECT(argc >= 4);
  stem = argv[1];
  gkeyll_plan *plan;
  EXPECT_OK(gkeyll_create(integer_from(argv[2]), integer_from(argv[3]), &plan));
  const dg_field *f = field_from("f", gkeyll_space_Z(plan));
  const sample product = new_sample(gkeyll_space_Z(plan), 0, 1);
  EXPECT_OK(gkeyll_multiply(plan, field_from("a", gkeyll_space_X(plan)), f, product.field));
  expect_file("af", product);
  if (argc > 4) check_moments(plan, f, strtod(argv[4], NULL) / integer_from(argv[3]));
  free_samples();
  gkeyll_destroy(plan);
}
