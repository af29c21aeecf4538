// Runs test/programs/vlasov.dg on a case of test/reference/vlasov. Without one, it checks on random values that no
// particle is lost. -DWITH_MPI splits the first axis among the ranks.
#ifdef WITH_MPI
#include <dg_mpi.h>
#endif

#include "Inputs/samples.h"
#include "vlasov.h"

#ifdef SINGLE_PRECISION
static const double tolerance = 1e-5;
#else
static const double tolerance = 1e-12;
#endif

static const char *stem;

static double *table(const char *name, int64_t count) {
  char path[4096];
  snprintf(path, sizeof path, "%s_%s.txt", stem ? stem : "", name);
  FILE *file = stem ? fopen(path, "r") : NULL;
  EXPECT(file || !stem);
  double *values = new_reals(count);
  for (int64_t i = 0; i < count; i++) {
    char word[64];
    EXPECT(!file || fscanf(file, "%63s", word) == 1);
    values[i] = file ? strtod(word, NULL) : 2 * next_random() - 1;
  }
  if (file) fclose(file);
  return values;
}

static int64_t first_cell(const dg_space *cells) {
  int64_t *tags = DG_NEW(&sample_arena, int64_t, dg_space_size(cells));
  EXPECT_OK(dg_space_element_tags(cells, tags));
  return tags[0];
}

// A table has [cell][component][mode] for the whole grid.
static sample from_table(const char *name, const dg_space *space, const dg_space *cells, int64_t all_cells,
                         int components) {
  const sample field = new_sample(space, 0, components);
  const int64_t modes = field.size / dg_space_size(cells);
  const double *given = table(name, all_cells * modes * components) + first_cell(cells) * modes * components;
  for (int64_t point = 0; point < field.size; point++)
    for (int c = 0; c < components; c++)
      field.values[point * components + c] = given[(point / modes * components + c) * modes + point % modes];
  return stored(field);
}

static void expect_like(sample found, sample wanted) {
  const double *values = fetch(found);
  double largest = 0;
  for (int64_t i = 0; i < wanted.size; i++) largest = fmax(largest, fabs(wanted.values[i]));
  for (int64_t i = 0; i < wanted.size; i++) EXPECT_NEAR(values[i], wanted.values[i], tolerance * largest);
}

// The cells are equal, so the particles are the sum of their first modes.
static void expect_no_loss(sample change, int64_t cells) {
  const double *values = fetch(change);
  double sum = 0, size = 0;
  for (int64_t i = 0; i < change.size; i += change.size / cells) sum += values[i], size += fabs(values[i]);
  EXPECT(size > 1);
  EXPECT_NEAR(sum, 0, 1e-15 * size);
}

static void run(int conf_axes, int axes) {
  const double *ends = table("grid", 3 * axes);
  dg_grid grids[2] = {0};
  int64_t cells[2] = {1, 1};
  for (int a = 0; a < axes; a++) {
    const int which = a >= conf_axes, i = which ? a - conf_axes : a;
    grids[which].cells[i] = stem ? (int64_t)ends[3 * a] : 2 + (a == axes - 1);
    grids[which].low[i] = stem ? ends[3 * a + 1] : -1, grids[which].high[i] = stem ? ends[3 * a + 2] : 2;
    grids[which].periodic[i] = !which;
    cells[which] *= grids[which].cells[i];
  }
#ifdef WITH_MPI
  EXPECT_OK(dg_grid_split_mpi(MPI_COMM_WORLD, &grids[0]));
#endif
  vlasov_plan *plan;
  EXPECT_OK(vlasov_create(&grids[0], &grids[1], &plan));
  const dg_space *z = vlasov_space_Z(plan), *phase = vlasov_space_Phase(plan);
  const sample f = from_table("f", z, phase, cells[0] * cells[1], 1),
               wanted = from_table("rhs", z, phase, cells[0] * cells[1], 1),
               em = from_table("em", vlasov_space_X(plan), vlasov_space_Conf(plan), cells[0], 6);
  for (int is_plain = 0; is_plain <= (!stem || strstr(stem, "_both")); is_plain++) {
    const sample change = new_sample(z, 0, 1);
    EXPECT_OK((is_plain ? vlasov_plain_rhs : vlasov_gkeyll_rhs)(plan, f.field, em.field, change.field));
    if (stem)
      expect_like(change, wanted);
    else
      expect_no_loss(change, cells[0] * cells[1]);
  }
  free_samples();
  vlasov_destroy(plan);
}

// vlasov CD VD [CASE...]
int main(int argc, char **argv) {
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
#endif
  const int conf_axes = (int)strtol(argv[1], NULL, 10), axes = conf_axes + (int)strtol(argv[2], NULL, 10);
  for (int k = 3; k < DG_MAX(argc, 4); k++) stem = argv[k], run(conf_axes, axes);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
