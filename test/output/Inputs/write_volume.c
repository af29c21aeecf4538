// write_volume MESH DIM: writes the files that probe_volume.py expects, and tries what must be refused. MESH is a
// pattern of grids.h, or "sphere". -DWITH_MPI spreads it over the ranks.
#ifdef WITH_MPI
#include <dg_mpi.h>
#endif

#include "Inputs/grids.h"
#include "stacks.h"

static int dim;

static double cubic(const double *x) { return pow(0.3 + x[0] - 0.7 * x[1], 3); }

// Each takes a position on the ground and a level.
typedef double profile(const double *x, int level, int component);

static double rising(const double *x, int k, int c) { return (void)c, k * (k + 1) * (1 + x[0] / 4) / 12; }
static double falling(const double *x, int k, int c) { return -rising(x, k, c); }
static double leaning(const double *x, int k, int c) { return c == 2 ? rising(x, k, c) : x[c] + rising(x, k, c); }
static double values(const double *x, int k, int c) { return c ? (k + 1) * cubic(x) + c : k; }
static double ground(const double *x, int k, int c) { return (void)k, x[c]; }

static const dg_field *field_of(const dg_space *space, int levels, int components, profile *f) {
  const sample made = new_sample(space, dim, components);
  for (int64_t p = 0; p < made.size; p++) {
    double x[3] = {0};
    memcpy(x, &made.coords[p * dim], dim * sizeof *x);
    for (int c = 0; c < components; c++) made.values[p * components + c] = f(x, (int)(p % levels), c);
  }
  return stored(made).field;
}

static void expect_refused(const dg_field *field, const dg_field *heights, const char *words) {
  EXPECT_ERROR(dg_vtu_write("refused.vtu", &(dg_output){"u", field, .heights = heights}, 1), DG_ERROR_ARGUMENT, words);
}

static void test_refusals(stacks_plan *plan, const dg_field *u, const dg_field *heights) {
  expect_refused(u, field_of(stacks_space_V(plan), 1, 1, rising),
                 "the heights lie on V, and not on two or more levels");
  expect_refused(u, field_of(stacks_space_Single(plan), 1, 1, rising), "the heights lie on Single");
  expect_refused(u, field_of(stacks_space_Sampled(plan), 4, 1, rising), "the heights lie on Sampled");
  expect_refused(u, field_of(stacks_space_Coarse(plan), 4, 2, rising), "have 2 components; give one, or three");
  expect_refused(field_of(stacks_space_Tall(plan), 9, 1, values), heights,
                 "has 9 levels, but there are 4 heights and 3");
  expect_refused(field_of(stacks_space_Single(plan), 1, 1, values), heights, "has 1 levels, but there are 4 heights");
  expect_refused(field_of(stacks_space_Sampled(plan), 4, 1, values), heights, "lies on the quadrature space Sampled");
  expect_refused(field_of(dg_space_faces(stacks_space_Layers(plan)), 3, 1, values), NULL, "lies on faces");
  const dg_output two[] = {{"u", u, .heights = heights},
                           {"v", u, .heights = field_of(stacks_space_Coarse(plan), 4, 1, falling)}};
  EXPECT_ERROR(dg_vtu_write("refused.vtu", two, 2), DG_ERROR_ARGUMENT, "\"v\" has other heights than an output before");
  EXPECT_ERROR(dg_vtu_write("refused.vtu", &(dg_output){"HigherOrderDegrees", u}, 1), DG_ERROR_ARGUMENT, "VTK keeps");
}

static stacks_plan *plan_on(dg_mesh *mesh) {
#ifdef WITH_MPI
  dg_mesh *whole = mesh;
  EXPECT_OK(dg_mesh_scatter_mpi(MPI_COMM_WORLD, whole, &mesh));
  dg_mesh_destroy(whole);
#endif
  stacks_plan *plan;
  EXPECT_OK(stacks_create(mesh, &plan));
  dg_mesh_destroy(mesh);
  return plan;
}

// A cubed sphere of triangles and quads of both hands, whose centre is at that x.
static dg_mesh *make_sphere(double centre) {
  dg_mesh *cubed, *mesh;
  EXPECT_OK(dg_mesh_sphere(&(dg_sphere){2}, &cubed));
  int64_t quads[12][4], triangles[12][6];
  for (int e = 0; e < 24; e++) {
    const int64_t *n = &cubed->connectivity[cubed->elements[e].first_node];
    for (int v = 0; v < 4 && e < 12; v++) quads[e][v] = n[e % 2 ? v : 3 - v];
    if (e >= 12) memcpy(triangles[e - 12], (int64_t[]){n[0], n[1], n[2], n[0], n[3], n[2]}, sizeof *triangles);
  }
  for (int64_t n = 0; n < cubed->node_count; n++) cubed->coords[3 * n] += centre;
  const dg_cells lists[] = {{DG_QUAD, 1, 12, quads[0]}, {DG_TRI, 1, 24, triangles[0]}};
  EXPECT_OK(dg_mesh_create(&(dg_mesh_arrays){3, cubed->node_count, cubed->coords, 2, .element_lists = lists}, &mesh));
  dg_mesh_destroy(cubed);
  return mesh;
}

static void test_other_sphere(const dg_field *heights) {
  stacks_plan *plan = plan_on(make_sphere(3));
  const dg_field *u = field_of(stacks_space_Layers(plan), 3, 1, values);
  expect_refused(u, heights, "the heights do not lie on the mesh of \"u\"");
  expect_refused(u, field_of(stacks_space_Coarse(plan), 4, 1, rising), "does not face that way; give them three");
  stacks_destroy(plan);
}

static void write_volumes(stacks_plan *plan, dg_output *outputs, int count, bool is_sphere) {
  dg_series *series;
  outputs[1].heights = field_of(stacks_space_Coarse(plan), 4, 1, rising);
  EXPECT_OK(dg_series_create("rising.pvd", &series));
  EXPECT_OK(dg_series_write(series, 0, outputs, count));
  dg_series_destroy(series);
  test_refusals(plan, outputs[0].field, outputs[1].heights);
  if (is_sphere) test_other_sphere(outputs[1].heights);
  if (is_sphere) return;
  outputs[0].heights = outputs[1].heights = field_of(stacks_space_Interfaces(plan), 4, 1, falling);
  EXPECT_OK(dg_vtu_write("falling.vtu", outputs, count));
  outputs[0].heights = outputs[1].heights = field_of(stacks_space_Coarse(plan), 4, 3, leaning);
  EXPECT_OK(dg_vtu_write("leaning.vtu", outputs, count));
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
#endif
  const bool is_sphere = !strcmp(argv[1], "sphere");
  stacks_plan *plan =
      plan_on(is_sphere ? make_sphere(0) : make_grid((grid){pattern_named(argv[1]), 2, .is_shuffled = true}));
  dim = integer_from(argv[2]);
  const sample tags = new_sample(stacks_space_Omega(plan), 0, 1);
  for (int64_t e = 0; e < tags.size; e++) tags.values[e] = (double)tags.tags[e];
  dg_output outputs[] = {{"layers", field_of(stacks_space_Layers(plan), 3, 4, values), 0, 2},
                         {"interfaces", field_of(stacks_space_Interfaces(plan), 4, 3, values), 2},
                         {"level", field_of(stacks_space_Coarse(plan), 4, 1, values)},
                         {"ground", field_of(stacks_space_W(plan), 1, 3, ground)},
                         {"tag", stored(tags).field}};
  EXPECT_OK(dg_vtu_write("flat.vtu", outputs, DG_COUNT(outputs)));
  if (!strcmp(argv[1], "hex"))
    expect_refused(outputs[0].field, outputs[2].field, "the mesh is a volume already");
  else
    write_volumes(plan, outputs, DG_COUNT(outputs), is_sphere);
  stacks_destroy(plan);
  free_samples();
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
