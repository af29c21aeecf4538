// Hanging and unmerged nodes in the caller's arrays are refused, with their place.
// RUN: %{cc} %s %{libdg} -o %t && %t
#include "Inputs/expect.h"
#include "mesh/mesh.h"

static dg_status create(int dim, int64_t node_count, const double *coords, int list_count, const dg_cells *lists) {
  dg_mesh *mesh;
  const dg_status status =
      dg_mesh_create(&(dg_mesh_arrays){dim, node_count, coords, list_count, .element_lists = lists}, &mesh);
  dg_mesh_destroy(mesh);
  return status;
}

// 3---2---7
// |   4---6    Node 4 hangs, and may have been moved onto a curve.
// 0---1---5
static void test_hanging_node(double x) {
  const double coords[] = {0, 0, 1, 0, 1, 1, 0, 1, x, 0.5, 2, 0, 2, 0.5, 2, 1};
  const int64_t quads[] = {0, 1, 2, 3, 1, 5, 6, 4, 4, 6, 7, 2};
  EXPECT_ERROR(create(2, 8, coords, 1, &(dg_cells){DG_QUAD, 1, 3, quads}), DG_ERROR_MESH, "unmerged or hanging");
}

// A hex whose top meets two tets, with no pyramid between them. The top may be warped either way.
static void test_split_face(double warp) {
  const double coords[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1 + warp, 1, 0, 1, 1, 1, 1, 0, 1, 1, 0.5, 0.5, 2};
  const int64_t hex[] = {0, 1, 2, 3, 4, 5, 6, 7}, tets[] = {4, 5, 6, 8, 4, 6, 7, 8};
  const dg_cells lists[] = {{DG_HEX, 1, 1, hex}, {DG_TET, 1, 2, tets}};
  EXPECT_ERROR(create(3, 9, coords, 2, lists), DG_ERROR_MESH, "unmerged or hanging");
}

// The second of two curved elements is the first, turned over and laid against its face 0 with nodes of its own.
static void test_unmerged(dg_shape shape, int order, double gap, dg_status wanted) {
  dg_arena arena = {0};
  const dg_matrix xi = dg_geometry_nodes(&arena, shape, order), x = dg_zeros(&arena, 2 * xi.rows, xi.columns);
  double normal[3];
  dg_face_normal(shape, 0, normal);
  const int axis = normal[0] != 0 ? 0 : normal[1] != 0 ? 1 : 2, other = (axis + 1) % xi.columns;
  int64_t *nodes = DG_NEW(&arena, int64_t, x.rows);
  for (int n = 0; n < x.rows; n++) {
    double *node = memcpy(dg_row(x, n), dg_row(xi, n % xi.rows), xi.columns * sizeof(double));
    if (n >= xi.rows) node[axis] = -2 - gap - node[axis];
    if (order > 1 && other != axis) node[axis] += 0.3 * node[other] * node[other];
    nodes[n] = n;
  }
  EXPECT(create(x.columns, x.rows, x.entries, 1, &(dg_cells){shape, order, 2, nodes}) == wanted);
  EXPECT(wanted == DG_OK || strstr(dg_error(), "lies beyond it at ("));
  dg_arena_free(&arena);
}

int main(void) {
  for (int i = -2; i <= 2; i++) test_hanging_node(1 + 0.05 * i), test_split_face(0.05 * i);
  for (dg_shape shape = DG_LINE; shape <= DG_PYRAMID; shape++)
    for (int order = 1; order <= DG_MAX_GEOMETRY_ORDER; order++) {
      test_unmerged(shape, order, 0, DG_ERROR_MESH);
      test_unmerged(shape, order, 0.01, DG_OK);
    }
}
