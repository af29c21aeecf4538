// Compares a right-hand side with a folder of test/reference. Usage: reference FOLDER TOLERANCE
#include "reference.h"
#include "Inputs/samples.h"

#ifdef ON_RANKS
#include "mpi/Inputs/spread.h"

static void stop_mpi(void) { MPI_Finalize(); }

static dg_status read_mesh(const char *path, dg_mesh **mesh) {
  start_mpi();
  return dg_mesh_read_mpi(MPI_COMM_WORLD, path, mesh);
}

static int64_t points_in_all(sample of) { return (int64_t)over_ranks(MPI_SUM, (double)of.size); }
#else
static void stop_mpi(void) {}
static dg_status read_mesh(const char *path, dg_mesh **mesh) { return dg_mesh_read(path, mesh); }
static int64_t points_in_all(sample of) { return of.size; }
#endif

static const char *path_in(const char *folder, const char *name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

// Each row goes to the next point of its element, which must lie where the row says. Other ranks' are passed over.
static void read_rows(const char *path, sample u, double *wanted) {
  FILE *file = fopen(path, "r");
  if (!file) FAIL("cannot open %s", path);
  char line[1024];
  int64_t rows = 0, own_rows = 0;
  for (int64_t point = 0, last_tag = -1; fgets(line, sizeof line, file);) {
    if (line[0] == '#') continue;
    char *at = line;
    const int64_t tag = strtoll(at, &at, 10);
    if (tag != last_tag) point = 0;
    while (point < u.size && u.tags[point] != tag) point++;
    last_tag = tag, rows++;
    if (point == u.size) continue;
    for (int d = 0; d < u.dim; d++) EXPECT_NEAR(u.coords[point * u.dim + d], strtod(at, &at), 1e-13);
    for (int c = 0; c < u.components; c++) u.values[point * u.components + c] = strtod(at, &at);
    for (int c = 0; c < u.components; c++) wanted[point * u.components + c] = strtod(at, &at);
    point++, own_rows++;
  }
  EXPECT(own_rows == u.size && rows == points_in_all(u));
  fclose(file);
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  dg_mesh *mesh;
  reference_plan *plan;
  EXPECT_OK(read_mesh(path_in(argv[1], "mesh.msh"), &mesh));
  EXPECT_OK(reference_create(mesh, &plan));
  const int dim = dg_mesh_dim(mesh), variables = dim + 2;
  const sample u = new_sample(reference_space_V(plan), dim, variables);
  const sample du = new_sample(reference_space_V(plan), dim, variables);
  double *wanted = new_reals(u.size * variables), worst = 0;
  read_rows(path_in(argv[1], "rhs.txt"), u, wanted);
  EXPECT_OK(reference_rhs(plan, stored(u).field, du.field));
  const double *got = fetch(du);
  for (int c = 0; c < variables; c++) {
    double error = 0, scale = 0;
    for (int64_t i = c; i < u.size * variables; i += variables)
      error = worse(error, fabs(got[i] - wanted[i])), scale = fmax(scale, fabs(wanted[i]));
    worst = worse(worst, error == 0 ? 0 : error / scale);
  }
  printf("%s: error %.1e\n", strrchr(argv[1], '/') + 1, worst);
  EXPECT_NEAR(worst, 0, strtod(argv[2], NULL));
  free_samples();
  reference_destroy(plan);
  dg_mesh_destroy(mesh);
  stop_mpi();
}
