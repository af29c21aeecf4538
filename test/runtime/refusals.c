// What the C interface refuses, by status and by words. A refusal leaves the plan fit for use.
// RUN: %{run} %s %S/Inputs/slope.dg
#include "refusals.h"
#include "abi/module.h"
#include "runtime/Inputs/plate.h"

#define EXPECT_REFUSED(call, words) EXPECT_ERROR(call, DG_ERROR_ARGUMENT, words)

static dg_field *field_on(const dg_space *space, int components) { return new_sample(space, 0, components).field; }

static void test_field_arguments(refusals_plan *plan, const refusals_plan *other) {
  const dg_space *space = refusals_space_V(plan);
  const sample u = filled(new_sample(space, 2, 1), parabola), g = new_sample(space, 2, 2);
  dg_field *sum = field_on(space, 1);
  EXPECT_REFUSED(refusals_slope(plan, field_on(refusals_space_W(plan), 1), g.field),
                 "refusals_slope: 'u' must be a field on V, not on W");
  EXPECT_REFUSED(refusals_slope(plan, field_on(dg_space_faces(space), 1), g.field), "on V, not on faces(V)");
  EXPECT_REFUSED(refusals_slope(plan, field_on(refusals_space_Cells(plan), 1), g.field), "on V, not on Cells");
  EXPECT_REFUSED(refusals_slope(plan, u.field, field_on(refusals_space_V(other), 2)), "'g' is a field of another plan");
  EXPECT_REFUSED(refusals_slope(plan, u.field, sum), "'g' must have 2 components, not 1");
  EXPECT_REFUSED(refusals_slope(plan, field_on(space, 3), g.field), "'u' must have 1 component, not 3");
  EXPECT_REFUSED(refusals_slope(plan, NULL, g.field), "'u' is NULL");
  EXPECT_REFUSED(refusals_slope(NULL, u.field, g.field), "refusals_slope: the plan is NULL");
  EXPECT_REFUSED(refusals_add(plan, sum, u.field, sum), "'sum' overlaps 'a', and one of them is written");
  EXPECT(distance_from(g, zero) == 0);

  EXPECT_OK(refusals_add(plan, u.field, u.field, sum));
  EXPECT_OK(refusals_slope(plan, u.field, g.field));
  EXPECT_NEAR(distance_from(g, parabola_slope), 0, 1e-13);
}

static void test_real_arguments(refusals_plan *plan) {
  double x[5] = {2, 3, 0, 0, 10};
  EXPECT_REFUSED(refusals_scale(plan, &x[0], &x[1], &x[4]), "'b' overlaps 'a'");
  EXPECT_REFUSED(refusals_scale(plan, &x[0], &x[2], &x[3]), "'c' overlaps 'b'");
  EXPECT_REFUSED(refusals_scale(plan, &x[0], NULL, &x[4]), "'b' is NULL");
  EXPECT_OK(refusals_scale(plan, &x[0], &x[2], &x[4]));
  EXPECT(x[0] == 2 && x[1] == 3 && x[2] == 20 && x[3] == 30 && x[4] == 50);
}

static void test_fields_and_spaces(const refusals_plan *plan) {
  const dg_space *space = refusals_space_V(plan);
  dg_field *field = field_on(space, 1), *made = field;
  double values[1];
  EXPECT_REFUSED(dg_field_create(NULL, 1, &made), "the space is NULL");
  EXPECT(made == NULL);
  EXPECT_REFUSED(dg_field_create(space, 0, &made), "cannot have 0 components");
  EXPECT_REFUSED(dg_field_create(space, 1, NULL), "the address for the field is NULL");
  EXPECT_REFUSED(dg_field_set(NULL, values), "dg_field_set: the field is NULL");
  EXPECT_REFUSED(dg_field_set(field, NULL), "dg_field_set: the array is NULL");
  EXPECT_REFUSED(dg_field_get(field, NULL), "dg_field_get: the array is NULL");
  EXPECT_REFUSED(dg_space_coords(space, NULL), "the array is NULL");
  EXPECT_REFUSED(dg_space_coords(refusals_space_Cells(plan), values), "Cells is on a set");
  EXPECT_REFUSED(dg_space_element_tags(NULL, NULL), "the space is NULL");
  EXPECT(!refusals_space_V(NULL) && !dg_space_size(NULL) && !dg_space_faces(NULL));
  EXPECT(!dg_space_faces(refusals_space_Omega(plan)) && !dg_space_faces(dg_space_faces(space)));
  dg_field_destroy(NULL);
  refusals_destroy(NULL);
}

static void expect_unfit(dg_mesh *mesh, const char *words) {
  refusals_plan *plan = (refusals_plan *)mesh;
  EXPECT_ERROR(refusals_create(mesh, 0, &plan), DG_ERROR_MESH, words);
  EXPECT(plan == NULL);
  dg_mesh_destroy(mesh);
}

static void test_creation(const dg_mesh *mesh) {
  refusals_plan *plan;
  EXPECT_REFUSED(refusals_create(NULL, 0, &plan), "refusals_create: the mesh Omega is NULL");
  EXPECT_REFUSED(refusals_create(mesh, 0, NULL), "NULL in place of the plan's address");
  EXPECT_REFUSED(refusals_create(mesh, -1, &plan), "the set Cells cannot have -1 items");
  EXPECT_REFUSED(refusals_create(mesh, INT64_MAX, &plan), "cannot have 9223372036854775807 items");
  expect_unfit(new_plate(DG_TRI, "wall", "wall"),
               "element 1 is a tri, but refusals was compiled for quad; compile it with -D 'SHAPE=tri'");
  expect_unfit(new_plate(DG_QUAD, "wall", NULL), "in group 'y_high', but refusals has no kind 'y_high'; give the group "
                                                 "one of its kinds (wall, open) with dg_mesh_map_boundary");
  expect_unfit(new_plate(DG_QUAD, "Wall", "open"), "in group 'y_low', but refusals has no kind 'Wall'");

  dg_mesh *bare;
  const dg_cells square = {DG_QUAD, .count = 1, .nodes = (int64_t[]){0, 1, 2, 3}, .tags = (int64_t[]){42}};
  EXPECT_OK(
      dg_mesh_create(&(dg_mesh_arrays){2, 4, (double[]){0, 0, 1, 0, 1, 1, 0, 1}, 1, .element_lists = &square}, &bare));
  expect_unfit(bare, "element 42 has a boundary face that is in no group");
}

// Of another version's description, only the first word may be read.
static void test_other_version(void) {
  dg_plan *plan;
  const dg_module_info module = {DG_ABI_VERSION + 1, .name = {UINT32_MAX}, .features = {UINT32_MAX}};
  EXPECT_ERROR(dg_plan_create(&module, NULL, NULL, &plan), DG_ERROR_UNSUPPORTED, "compile it again");
}

int main(void) {
  dg_mesh *mesh = new_plate(DG_QUAD, "wall", "open");
  refusals_plan *plan, *other;
  EXPECT_OK(refusals_create(mesh, 5, &plan));
  EXPECT_OK(refusals_create(mesh, 5, &other));
  test_field_arguments(plan, other);
  test_real_arguments(plan);
  test_fields_and_spaces(plan);
  test_creation(mesh);
  test_other_version();
  free_samples();
  refusals_destroy(other);
  refusals_destroy(plan);
  dg_mesh_destroy(mesh);
}
