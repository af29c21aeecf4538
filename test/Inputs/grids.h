// Meshes of the unit box that are alike at every size: of one shape or mixed, and affine, straight-sided or curved.
#pragma once

#include "Inputs/samples.h"
#include "element/basis.h"
#include "mesh/mesh.h"

// A pattern is a dg_shape, or one of these mixtures. In MIXED_3D any two shapes meet at each kind of face that both
// have, except that no prism meets a pyramid at a triangle. To be periodic, a mixture needs an even number of cells.
enum { MIXED_2D = DG_SHAPE_COUNT, MIXED_3D, PATTERN_COUNT };

typedef enum {
  AFFINE,
  STRAIGHT, // the vertices are moved
  CURVED,   // all nodes are moved
  BLENDED,  // along x, a half is straight-sided, a quarter curved and a quarter affine
  GEOMETRY_COUNT
} geometry;

typedef struct {
  int pattern, cells;
  geometry geometry;
  int order;                 // of the geometry; 0 means 1
  bool is_periodic;          // or else the low sides are the group "low" and the others "high"
  bool is_shuffled;          // in the order of the elements, and of each one's vertices; tags keep their places
  double shear;              // each axis gains this multiple of the next, which keeps volumes
  void (*map)(double *node); // moves each node last of all
} grid;

static const char *const pattern_names[] = {"",    "line",  "tri",     "quad",    "tet",
                                            "hex", "prism", "pyramid", "mixed2d", "mixed3d"};
static const char *const geometry_names[] = {"affine", "straight", "curved", "blended"};

static inline int index_of(const char *name, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (strcmp(name, names[i]) == 0) return i;
  FAIL("'%s' is not known", name);
}

static inline int pattern_named(const char *name) { return index_of(name, pattern_names, PATTERN_COUNT); }

static inline int dim_of(int pattern) {
  return pattern < MIXED_2D ? dg_shapes[pattern].dim : pattern == MIXED_2D ? 2 : 3;
}

// Vertices lie on a lattice of half cells.
typedef struct {
  dg_shape shape;
  int64_t tag;
  int vertices[DG_MAX_VERTICES][3];
} piece;

typedef struct {
  grid wanted;
  int dim;
  dg_arena arena;
  DG_LIST(piece) pieces;
  DG_LIST(double) coords;
  DG_LIST(dg_cells) elements, boundaries;
  dg_matrix from_vertices[DG_SHAPE_COUNT]; // [node][vertex]
} grid_maker;

enum { CELL_CENTRE = 8 }; // after a cell's corners, which are numbered as a hex's

static inline void add_piece(grid_maker *self, const int cell[3], dg_shape shape, const int corners[DG_MAX_VERTICES]) {
  piece made = {shape, self->pieces.count + 1};
  for (int v = 0; v < dg_shapes[shape].vertex_count; v++)
    for (int d = 0; d < 3 && d < self->dim; d++)
      made.vertices[v][d] =
          2 * cell[d] + 1 + (corners[v] == CELL_CENTRE ? 0 : dg_shapes[DG_HEX].vertices[corners[v]][d]);
  DG_PUSH(&self->arena, self->pieces, made);
}

// A cone from the centre to each side: a pyramid, or from `first_cut_side` on, two tets.
static inline void add_cones(grid_maker *self, const int cell[3], int first_cut_side) {
  for (int side = 0; side < 6; side++) {
    const int *at = dg_shapes[DG_HEX].faces[side].vertices;
    if (side < first_cut_side) add_piece(self, cell, DG_PYRAMID, (int[8]){at[0], at[1], at[2], at[3], CELL_CENTRE});
    for (int half = 0; side >= first_cut_side && half < 2; half++)
      add_piece(self, cell, DG_TET, (int[8]){at[0], at[1 + half], at[2 + half], CELL_CENTRE});
  }
}

static inline void add_cell(grid_maker *self, const int cell[3]) {
  int shape = self->wanted.pattern;
  if (shape == MIXED_2D) shape = (cell[0] + cell[1]) % 2 ? DG_TRI : DG_QUAD;
  if (shape == MIXED_3D && cell[0] % 2 == 0) shape = DG_HEX;
  if (shape == MIXED_3D && (cell[1] + cell[2]) % 2) shape = DG_PRISM;
  if (shape == DG_TRI || shape == DG_PRISM) {
    add_piece(self, cell, shape, (int[8]){0, 1, 2, 4, 5, 6});
    add_piece(self, cell, shape, (int[8]){0, 2, 3, 4, 6, 7});
  } else if (shape == DG_LINE || shape == DG_QUAD || shape == DG_HEX) {
    add_piece(self, cell, shape, (int[8]){0, 1, 2, 3, 4, 5, 6, 7});
  } else {
    add_cones(self, cell, shape == DG_TET ? 0 : shape == DG_PYRAMID ? 6 : 4);
  }
}

static inline unsigned vertices_of_face(const dg_shape_face *face, const int *images) {
  unsigned set = 0;
  for (int v = 0; v < dg_shapes[face->shape].vertex_count; v++) set |= 1U << images[face->vertices[v]];
  return set;
}

static inline bool is_symmetry(const dg_shape_info *info, const int *images) {
  for (int f = 0; f < info->face_count; f++) {
    bool is_face = false;
    for (int g = 0; g < info->face_count; g++)
      is_face |= vertices_of_face(&info->faces[f], images) ==
                 vertices_of_face(&info->faces[g], (int[]){0, 1, 2, 3, 4, 5, 6, 7});
    if (!is_face) return false;
  }
  return true;
}

// By any rotation or reflection of its shape.
static inline piece turned_at_random(piece given) {
  const dg_shape_info *info = &dg_shapes[given.shape];
  int images[DG_MAX_VERTICES] = {0};
  do {
    for (int v = 0; v < info->vertex_count; v++) {
      const int other = (int)(next_random() * (v + 1));
      images[v] = images[other], images[other] = v;
    }
  } while (!is_symmetry(info, images));
  piece turned = given;
  for (int v = 0; v < info->vertex_count; v++) memcpy(turned.vertices[v], given.vertices[images[v]], sizeof(int[3]));
  return turned;
}

static inline void shuffle_pieces(grid_maker *self) {
  piece *pieces = self->pieces.items;
  for (int64_t i = 0; i < self->pieces.count; i++) {
    const int64_t other = (int64_t)(next_random() * (double)(i + 1));
    const piece turned = turned_at_random(pieces[i]);
    pieces[i] = pieces[other], pieces[other] = turned;
  }
}

// Smooth, and with no symmetry that could hide an error. Unless it must be periodic, a few cells resolve it.
static inline double displacement(const grid *wanted, const double x[3], int axis) {
  const double wave_number = wanted->is_periodic ? 2 * M_PI : 2;
  double product = wanted->is_periodic || wanted->geometry == BLENDED ? 0.04 : 0.15;
  for (int d = 0; d < 3; d++) product *= (sin(wave_number * x[d] + 1 + axis + 0.7 * d) + 0.5) / 1.5;
  return product;
}

// Of a node that lies at `x` in the affine mesh: the part that a straight-sided element interpolates, or the rest.
static inline double shift(const grid *wanted, const double x[3], int axis, bool of_vertex) {
  if (wanted->geometry != BLENDED)
    return wanted->geometry == (of_vertex ? STRAIGHT : CURVED) ? displacement(wanted, x, axis) : 0;
  if (of_vertex) return x[0] < 0.5 ? 16 * x[0] * (0.5 - x[0]) * displacement(wanted, x, axis) : 0;
  return x[0] > 0.5 && x[0] < 0.75 ? 32 * (x[0] - 0.5) * (0.75 - x[0]) * displacement(wanted, x, axis) : 0;
}

static inline void position_of(const grid_maker *self, const int lattice[3], double x[3]) {
  for (int d = 0; d < 3; d++) x[d] = lattice[d] / (2.0 * self->wanted.cells);
}

static inline void place_node(const grid_maker *self, const piece *of, const double *weights, double *node) {
  double affine[3] = {0}, moved[4] = {0};
  for (int v = 0; v < dg_shapes[of->shape].vertex_count; v++) {
    double x[3];
    position_of(self, of->vertices[v], x);
    for (int d = 0; d < 3; d++)
      affine[d] += weights[v] * x[d], moved[d] += weights[v] * shift(&self->wanted, x, d, true);
  }
  for (int d = 0; d < 3; d++)
    moved[d] = d < self->dim ? moved[d] + affine[d] + shift(&self->wanted, affine, d, false) : 0;
  for (int d = 0; d < 3 && d < self->dim; d++) node[d] = moved[d] + self->wanted.shear * moved[d + 1];
  if (self->wanted.map) self->wanted.map(node);
}

static inline int64_t vertex_number(const grid_maker *self, const int lattice[3]) {
  const int64_t side = 2 * self->wanted.cells + 1;
  return lattice[0] + side * (lattice[1] + side * lattice[2]);
}

static inline void add_boundaries(grid_maker *self, const piece *of, const dg_shape_face *face) {
  static const char *const periodic[] = {"periodic_x_l", "periodic_x_r", "periodic_y_l",
                                         "periodic_y_r", "periodic_z_l", "periodic_z_r"};
  const int count = dg_shapes[face->shape].vertex_count;
  for (int side = 0; side < 6 && side < 2 * self->dim; side++) {
    int v = 0;
    while (v < count && of->vertices[face->vertices[v]][side / 2] == side % 2 * 2 * self->wanted.cells) v++;
    if (v < count) continue;
    int64_t *nodes = DG_NEW(&self->arena, int64_t, count);
    while (v--) nodes[v] = vertex_number(self, of->vertices[face->vertices[v]]);
    const char *group = self->wanted.is_periodic ? periodic[side] : side % 2 ? "high" : "low";
    DG_PUSH(&self->arena, self->boundaries, {face->shape, .count = 1, .nodes = nodes, .group = group});
  }
}

// Elements share their vertices, and each has its other nodes to itself.
static inline void add_element(grid_maker *self, const piece *of) {
  dg_arena *arena = &self->arena;
  const dg_shape_info *info = &dg_shapes[of->shape];
  const int order = DG_MAX(self->wanted.order, 1);
  dg_matrix *weights = &self->from_vertices[of->shape];
  if (!weights->entries)
    *weights = dg_sharpened(arena, dg_lagrange(arena, of->shape, 1, dg_geometry_nodes(arena, of->shape, 1),
                                               dg_geometry_nodes(arena, of->shape, order), DG_VALUE));
  int64_t *nodes = DG_NEW(arena, int64_t, weights->rows);
  for (int n = 0; n < weights->rows; n++) {
    nodes[n] = n < info->vertex_count ? vertex_number(self, of->vertices[n]) : self->coords.count / self->dim;
    for (int d = 0; n >= info->vertex_count && d < self->dim; d++) DG_PUSH(arena, self->coords, 0);
    place_node(self, of, dg_row(*weights, n), &self->coords.items[nodes[n] * self->dim]);
  }
  DG_PUSH(arena, self->elements, {of->shape, order, 1, nodes, &of->tag});
  for (int f = 0; f < info->face_count; f++) add_boundaries(self, of, &info->faces[f]);
}

// The pieces, as yet without nodes.
static inline grid_maker start_grid(grid wanted) {
  grid_maker self = {wanted, dim_of(wanted.pattern)};
  const int n = wanted.cells;
  for (int c = 0; c < pow(n, self.dim); c++) add_cell(&self, (int[3]){c % n, c / n % n, c / n / n});
  if (wanted.is_shuffled) shuffle_pieces(&self);
  return self;
}

// Drops any elements, and makes room for the lattice of vertices. Returns the number of those.
static inline int64_t start_elements(grid_maker *self) {
  const int64_t vertices = (int64_t)pow(2 * self->wanted.cells + 1, self->dim);
  self->coords.count = self->coords.capacity = self->dim * vertices;
  self->coords.items = DG_NEW(&self->arena, double, self->coords.count);
  self->elements.count = self->boundaries.count = 0;
  return vertices;
}

static inline dg_mesh *finish_grid(grid_maker self) {
  start_elements(&self);
  for (int64_t i = 0; i < self.pieces.count; i++) add_element(&self, &self.pieces.items[i]);
  const dg_mesh_arrays arrays = {self.dim,
                                 self.coords.count / self.dim,
                                 self.coords.items,
                                 (int)self.elements.count,
                                 (int)self.boundaries.count,
                                 .element_lists = self.elements.items,
                                 .boundary_lists = self.boundaries.items};
  dg_mesh *mesh;
  EXPECT_OK(dg_mesh_create(&arrays, &mesh));
  dg_arena_free(&self.arena);
  return mesh;
}

static inline dg_mesh *make_grid(grid wanted) { return finish_grid(start_grid(wanted)); }
