// Where the nodes of a curved element lie. Gmsh lists the vertices, then the nodes inside each edge, then those inside
// each face, then the rest. What is inside a face or an element is a smaller one of the same shape, listed likewise.
#include "element/basis.h"
#include "mesh/mesh.h"

// clang-format off
static const struct {
  int inner_loss; // how much lower the order of the inside is; 0 where edges cover it
  int edge_count, edges[12][2];
  dg_shape_face faces[DG_MAX_FACES]; // of a solid
} parts[DG_SHAPE_COUNT] = {
  [DG_LINE] = {.edge_count = 1, {{0, 1}}},
  [DG_TRI] = {.inner_loss = 3, 3, {{0, 1}, {1, 2}, {2, 0}}},
  [DG_QUAD] = {.inner_loss = 2, 4, {{0, 1}, {1, 2}, {2, 3}, {3, 0}}},
  [DG_TET] = {4, 6, {{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}},
              {{DG_TRI, {0, 2, 1}}, {DG_TRI, {0, 1, 3}}, {DG_TRI, {0, 3, 2}}, {DG_TRI, {3, 1, 2}}}},
  [DG_HEX] = {2, 12, {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}},
              {{DG_QUAD, {0, 3, 2, 1}}, {DG_QUAD, {0, 1, 5, 4}}, {DG_QUAD, {0, 4, 7, 3}},
               {DG_QUAD, {1, 2, 6, 5}}, {DG_QUAD, {2, 3, 7, 6}}, {DG_QUAD, {4, 5, 6, 7}}}},
  [DG_PRISM] = {3, 9, {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5}},
                {{DG_TRI, {0, 2, 1}}, {DG_TRI, {3, 4, 5}},
                 {DG_QUAD, {0, 1, 4, 3}}, {DG_QUAD, {0, 3, 5, 2}}, {DG_QUAD, {1, 2, 5, 4}}}},
  [DG_PYRAMID] = {3, 8, {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 4}, {2, 3}, {2, 4}, {3, 4}},
                  {{DG_TRI, {0, 1, 4}}, {DG_TRI, {3, 0, 4}}, {DG_TRI, {1, 2, 4}}, {DG_TRI, {2, 3, 4}},
                   {DG_QUAD, {0, 3, 2, 1}}}},
};
// clang-format on

// Reference coordinates times the element's order, which makes them whole.
typedef struct {
  int x[3];
} point;

typedef struct {
  dg_shape shape;
  int order;
  point vertices[DG_MAX_VERTICES];
} patch;

// `start` + (`to` - `from`) * steps / order
static point advance(point start, point from, point to, int steps, int order) {
  for (int d = 0; d < 3; d++) start.x[d] += (to.x[d] - from.x[d]) * steps / order;
  return start;
}

// Moves each vertex one step along each of its edges.
static patch inside_of(const patch *outer) {
  patch inner = *outer;
  inner.order -= parts[outer->shape].inner_loss;
  for (int e = 0; e < parts[outer->shape].edge_count; e++)
    for (int end = 0; end < 2; end++) {
      const int from = parts[outer->shape].edges[e][end], to = parts[outer->shape].edges[e][!end];
      const int share = outer->shape == DG_PYRAMID && from == 4 ? 2 : 1; // the apex drops two layers, not four
      inner.vertices[from] =
          advance(inner.vertices[from], outer->vertices[from], outer->vertices[to], 1, share * outer->order);
    }
  return inner;
}

static point *list_nodes(const patch *whole, point *out);

// The inside of a prism is a line over each node of its base, and one order higher than that base.
static point *list_columns(const patch *prism, point *out) {
  patch base = *prism;
  base.shape = DG_TRI;
  const int feet = dg_basis_size(DG_TRI, base.order), height = base.order + 2;
  list_nodes(&base, out);
  for (int k = feet - 1; k >= 0; k--) {
    const point top = advance(out[k], prism->vertices[0], prism->vertices[3], 1, 1);
    list_nodes(&(patch){DG_LINE, height - 1, {out[k], top}}, &out[k * height]);
  }
  return out + feet * height;
}

static point *list_inside(const patch *whole, point *out) {
  const int inner_loss = parts[whole->shape].inner_loss;
  if (inner_loss <= 0 || whole->order < inner_loss) return out;
  const patch inner = inside_of(whole);
  return inner.shape == DG_PRISM ? list_columns(&inner, out) : list_nodes(&inner, out);
}

static point *list_nodes(const patch *whole, point *out) {
  const dg_shape_info *info = &dg_shapes[whole->shape];
  const point *vertices = whole->vertices;
  for (int v = 0; v < (whole->order ? info->vertex_count : 1); v++) *out++ = vertices[v];
  for (int e = 0; e < parts[whole->shape].edge_count; e++) {
    const point from = vertices[parts[whole->shape].edges[e][0]], to = vertices[parts[whole->shape].edges[e][1]];
    for (int step = 1; step < whole->order; step++) *out++ = advance(from, from, to, step, whole->order);
  }
  for (int f = 0; info->dim == 3 && f < info->face_count; f++) {
    const dg_shape_face *side = &parts[whole->shape].faces[f];
    patch face = {.shape = side->shape, .order = whole->order};
    for (int v = 0; v < dg_shapes[side->shape].vertex_count; v++) face.vertices[v] = vertices[side->vertices[v]];
    out = list_inside(&face, out);
  }
  return list_inside(whole, out);
}

dg_matrix dg_geometry_nodes(dg_arena *arena, dg_shape shape, int order) {
  const dg_shape_info *info = &dg_shapes[shape];
  patch whole = {.shape = shape, .order = order};
  for (int v = 0; v < info->vertex_count; v++)
    for (int d = 0; d < info->dim; d++) whole.vertices[v].x[d] = order * (int)info->vertices[v][d];

  const dg_matrix nodes = dg_zeros(arena, dg_basis_size(shape, order), info->dim);
  point *points = DG_NEW(arena, point, nodes.rows);
  list_nodes(&whole, points);
  for (int n = 0; n < nodes.rows; n++)
    for (int d = 0; d < info->dim; d++) dg_row(nodes, n)[d] = (double)points[n].x[d] / order;
  return nodes;
}
