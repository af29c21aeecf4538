// Parts cost the same and are compact, nothing is printed, and the caller's random numbers are left alone.
//
// RUN: %{cc} %s %{libdg-mpi} -o %t && %t > %t.out && not test -s %t.out
#include "mpi/partition.h"
#include "Inputs/grids.h"

enum { MOST_PARTS = 64 };

// A cube of side 8 in eight parts has at best 3 planes of 64 faces between them. Slices would have 7.
static void test_compactness(dg_arena *arena) {
  dg_mesh *mesh = make_grid((grid){DG_HEX, 8, .is_shuffled = true});
  const int *owners = dg_partition_mesh(arena, mesh, 8);
  int counts[8] = {0}, sides_on_cuts = 0;
  for (int64_t e = 0; e < mesh->element_count; e++) {
    counts[owners[e]]++;
    for (const dg_face *face = &mesh->faces[6 * e]; face < &mesh->faces[6 * e + 6]; face++)
      sides_on_cuts += face->neighbor != DG_NO_ELEMENT && owners[face->neighbor] != owners[e];
  }
  for (int part = 0; part < 8; part++) EXPECT(counts[part] <= 64 * 1.02);
  EXPECT(sides_on_cuts / 2 <= 4 * 64);
  dg_mesh_destroy(mesh);
}

// In a chain of tets and then pyramids, two parts of equal cost do not have equal counts.
static void test_costs(dg_arena *arena) {
  enum { LENGTH = 600 };
  dg_element elements[LENGTH];
  dg_face faces[LENGTH][DG_MAX_FACES];
  for (int e = 0; e < LENGTH; e++) {
    elements[e] = (dg_element){.first_face = e * DG_MAX_FACES, e < LENGTH / 2 ? DG_TET : DG_PYRAMID};
    for (int f = 0; f < DG_MAX_FACES; f++) faces[e][f].neighbor = DG_NO_ELEMENT;
    if (e > 0) faces[e][1].neighbor = e - 1, faces[e - 1][2].neighbor = e;
  }
  const int *owners =
      dg_partition_mesh(arena, &(dg_mesh){.element_count = LENGTH, .elements = elements, .faces = faces[0]}, 2);
  double costs[2] = {0};
  for (int e = 0; e < LENGTH; e++) costs[owners[e]] += dg_shape_costs[elements[e].shape];
  EXPECT(dg_shape_costs[DG_TET] < 0.9 * dg_shape_costs[DG_PYRAMID]);
  EXPECT_NEAR(costs[0] / costs[1], 1, 0.025);
}

// Each count of parts, on both sides of the one where METIS is no longer asked.
static void test_small_parts(dg_arena *arena) {
  dg_mesh *mesh = make_grid((grid){MIXED_3D, 2, .is_periodic = true});
  for (int parts = 1; parts <= MOST_PARTS; parts++) {
    const int *owners = dg_partition_mesh(arena, mesh, parts);
    for (int64_t e = 0; e < mesh->element_count; e++) EXPECT(owners[e] >= 0 && owners[e] < parts);
  }
  dg_mesh_destroy(mesh);
}

int main(void) {
  dg_arena arena = {0};
  srandom(5); // NOLINT(bugprone-random-generator-seed): the sequence is drawn twice
  const long first = random();
  srandom(5); // NOLINT(bugprone-random-generator-seed)
  test_compactness(&arena);
  test_costs(&arena);
  test_small_parts(&arena);
  EXPECT(random() == first);
  dg_arena_free(&arena);
}
