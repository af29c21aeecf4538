// RUN: %{cc} %s %{libdg} -o %t && %t
#include "mesh/Inputs/survey.h"

static const int pieces[DG_SHAPE_COUNT] = {[DG_LINE] = 1, [DG_TRI] = 2,   [DG_QUAD] = 1,   [DG_TET] = 6,
                                           [DG_HEX] = 1,  [DG_PRISM] = 2, [DG_PYRAMID] = 6};

static void check_box(const dg_box *box) {
  const int dim = dg_shapes[box->shape].dim;
  int64_t cells = 1;
  double volume = 1;
  for (int d = 0; d < dim; d++) cells *= box->cells[d], volume *= box->high[d] - box->low[d];

  dg_mesh *mesh;
  EXPECT_OK(dg_mesh_box(box, &mesh));
  EXPECT(dg_mesh_dim(mesh) == dim && dg_mesh_element_count(mesh) == cells * pieces[box->shape]);
  const survey found = survey_of(mesh);
  EXPECT_NEAR(found.volume, volume, 1e-13);
  EXPECT(found.unnamed == 0);

  int group = 0;
  int64_t periodic_sides = 0;
  for (int d = 0; d < dim; d++) {
    const bool is_cut = box->shape == DG_TET || (box->shape == DG_PRISM && d == 2);
    if (box->periodic[d]) periodic_sides += 2 * cells / box->cells[d] * (is_cut ? 2 : 1);
    for (int end = 0; !box->periodic[d] && end < 2; end++, group++) {
      EXPECT(mesh->groups[group].name[0] == "xyz"[d] && !strcmp(mesh->groups[group].name + 1, end ? "_high" : "_low"));
      EXPECT_NEAR(found.areas[group], volume / (box->high[d] - box->low[d]), 1e-13);
    }
  }
  EXPECT(mesh->group_count == group && found.periodic_sides == periodic_sides);
  dg_mesh_destroy(mesh);
}

static void test_every_box(void) {
  static const int64_t counts[][3] = {{1, 1, 1}, {2, 2, 2}, {3, 1, 2}};
  for (dg_shape shape = DG_LINE; shape <= DG_PYRAMID; shape++)
    for (int c = 0; c < DG_COUNT(counts); c++)
      for (int axes = 0; axes < 1 << dg_shapes[shape].dim; axes++)
        check_box(&(dg_box){shape,
                            {counts[c][0], counts[c][1], counts[c][2]},
                            {-1, 0.1, 3},
                            {2, 0.8, 5},
                            {axes & 1, axes & 2, axes & 4}});
}

static void test_mapping_and_owners(void) {
  dg_mesh *mesh;
  EXPECT_OK(dg_mesh_box(&(dg_box){DG_QUAD, {2, 2}, .high = {1, 1}, .periodic = {true}}, &mesh));
  char kind[] = "wall";
  EXPECT_OK(dg_mesh_map_boundary(mesh, "y_high", kind));
  kind[0] = 0;
  EXPECT_ERROR(dg_mesh_map_boundary(mesh, "x_low", "wall"), DG_ERROR_ARGUMENT,
               "the box mesh has no boundary group \"x_low\"; its groups are \"y_low\", \"y_high\"");
  EXPECT_ERROR(dg_mesh_map_boundary(mesh, "y_low", NULL), DG_ERROR_ARGUMENT, "the kind is NULL");

  dg_mesh *kept = dg_mesh_retain(mesh);
  dg_mesh_destroy(mesh);
  EXPECT(!kept->groups[0].kind && !strcmp(kept->groups[1].kind, "wall"));
  dg_mesh_destroy(kept);
}

static void test_refusals(void) {
  dg_mesh *mesh = &(dg_mesh){0};
  EXPECT_ERROR(dg_mesh_box(NULL, &mesh), DG_ERROR_ARGUMENT, "the box is NULL");
  EXPECT(!mesh);
  EXPECT_ERROR(dg_mesh_read(NULL, &mesh), DG_ERROR_ARGUMENT, "the path is NULL");
  EXPECT_ERROR(dg_mesh_box(&(dg_box){DG_LINE, {1}, .high = {1}}, NULL), DG_ERROR_ARGUMENT, "is NULL");
  EXPECT_ERROR(dg_mesh_box(&(dg_box){0}, &mesh), DG_ERROR_ARGUMENT, "the shape is 0");
  EXPECT_ERROR(dg_mesh_box(&(dg_box){DG_TRI, {1, 0}, .high = {1, 1}}, &mesh), DG_ERROR_ARGUMENT, "cells[1] is 0");
  EXPECT_ERROR(dg_mesh_box(&(dg_box){DG_TRI, {1, 1}, .high = {1, NAN}}, &mesh), DG_ERROR_ARGUMENT, "high[1] is nan");
  EXPECT_ERROR(dg_mesh_box(&(dg_box){DG_QUAD, {1LL << 32, 1LL << 32}, .high = {1, 1}}, &mesh), DG_ERROR_MEMORY,
               "do not fit in memory");
}

int main(void) {
  test_every_box();
  test_mapping_and_owners();
  test_refusals();
}
