#include "element/shape.h"

// clang-format off
const dg_shape_info dg_shapes[DG_SHAPE_COUNT] = {
  [DG_POINT] = {.name = "point", .vertex_count = 1},
  [DG_LINE] = {"line", 1, 2, 2, 1, {{-1}, {1}}, {{DG_POINT, {0}}, {DG_POINT, {1}}}, {DG_LINE}},
  [DG_TRI] = {"tri", 2, 3, 3, 1, {{-1, -1}, {1, -1}, {-1, 1}},
              {{DG_LINE, {0, 1}}, {DG_LINE, {1, 2}}, {DG_LINE, {2, 0}}}, {DG_TRI}},
  [DG_QUAD] = {"quad", 2, 4, 4, 2, {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}},
               {{DG_LINE, {0, 3}}, {DG_LINE, {1, 2}}, {DG_LINE, {0, 1}}, {DG_LINE, {3, 2}}}, {DG_LINE, DG_LINE}},
  [DG_TET] = {"tet", 3, 4, 4, 1, {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}},
              {{DG_TRI, {0, 1, 2}}, {DG_TRI, {0, 1, 3}}, {DG_TRI, {0, 2, 3}}, {DG_TRI, {1, 2, 3}}}, {DG_TET}},
  [DG_HEX] = {"hex", 3, 8, 6, 3,
              {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}},
              {{DG_QUAD, {0, 3, 7, 4}}, {DG_QUAD, {1, 2, 6, 5}}, {DG_QUAD, {0, 1, 5, 4}},
               {DG_QUAD, {3, 2, 6, 7}}, {DG_QUAD, {0, 1, 2, 3}}, {DG_QUAD, {4, 5, 6, 7}}},
              {DG_LINE, DG_LINE, DG_LINE}},
  [DG_PRISM] = {"prism", 3, 6, 5, 2, {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}},
                {{DG_QUAD, {0, 1, 4, 3}}, {DG_QUAD, {1, 2, 5, 4}}, {DG_QUAD, {2, 0, 3, 5}},
                 {DG_TRI, {0, 1, 2}}, {DG_TRI, {3, 4, 5}}},
                {DG_TRI, DG_LINE}},
  [DG_PYRAMID] = {"pyramid", 3, 5, 5, 1, {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}, {0, 0, 1}},
                  {{DG_QUAD, {0, 1, 2, 3}}, {DG_TRI, {0, 1, 4}}, {DG_TRI, {1, 2, 4}},
                   {DG_TRI, {2, 3, 4}}, {DG_TRI, {3, 0, 4}}},
                  {DG_PYRAMID}},
};

static const struct {
  int count;
  int vertices[DG_MAX_ORIENTATIONS][4];
} orientations[] = {
  [DG_POINT] = {1, {{0}}},
  [DG_LINE] = {2, {{0, 1}, {1, 0}}},
  [DG_TRI] = {6, {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {0, 2, 1}, {1, 0, 2}, {2, 1, 0}}},
  [DG_QUAD] = {8, {{0, 1, 2, 3}, {1, 2, 3, 0}, {2, 3, 0, 1}, {3, 0, 1, 2},
                   {0, 3, 2, 1}, {1, 0, 3, 2}, {2, 1, 0, 3}, {3, 2, 1, 0}}},
};
// clang-format on

// Maps s affinely from `from` into `onto`, so that vertex k lands on vertex images[k].
static void map_affinely(dg_shape from, dg_shape onto, const int *images, const double *s, double *xi) {
  const dg_shape_info *target = &dg_shapes[onto];
  const int axis_end[2] = {1, dg_shapes[from].vertex_count - 1};
  for (int d = 0; d < target->dim; d++) {
    const double origin = target->vertices[images[0]][d];
    xi[d] = origin;
    for (int a = 0; a < 2 && a < dg_shapes[from].dim; a++)
      xi[d] += (s[a] + 1) / 2 * (target->vertices[images[axis_end[a]]][d] - origin);
  }
}

void dg_face_point(dg_shape shape, int face, const double *s, double *xi) {
  const dg_shape_face *side = &dg_shapes[shape].faces[face];
  map_affinely(side->shape, shape, side->vertices, s, xi);
}

void dg_face_normal(dg_shape shape, int face, double normal[3]) {
  const dg_shape_info *info = &dg_shapes[shape];
  double origin[3] = {0}, tangents[2][3] = {{0, 1, 0}, {0, 0, 1}}; // axes beyond `dim` complete the frame
  dg_face_point(shape, face, (double[2]){0, 0}, origin);
  for (int a = 0; a < 2 && a < info->dim - 1; a++) {
    dg_face_point(shape, face, (double[2]){a == 0, a == 1}, tangents[a]);
    for (int d = 0; d < 3; d++) tangents[a][d] -= origin[d];
  }
  double outwards = 0;
  for (int d = 0; d < 3; d++) {
    const int j = (d + 1) % 3, k = (d + 2) % 3;
    normal[d] = tangents[0][j] * tangents[1][k] - tangents[0][k] * tangents[1][j];
    for (int v = 0; v < info->vertex_count; v++) outwards += normal[d] * (origin[d] - info->vertices[v][d]);
  }
  for (int d = 0; d < 3 && outwards < 0; d++) normal[d] = -normal[d];
}

int dg_orientation_count(dg_shape face_shape) { return orientations[face_shape].count; }

const int *dg_orientation(dg_shape face_shape, int orientation) {
  return orientations[face_shape].vertices[orientation];
}

void dg_orient_point(dg_shape face_shape, int orientation, const double *s, double *other) {
  map_affinely(face_shape, face_shape, dg_orientation(face_shape, orientation), s, other);
}
