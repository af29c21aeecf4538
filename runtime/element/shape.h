// The reference shapes: their vertices, in Gmsh's order, and their faces.
#pragma once

#include "dg.h"

enum { DG_SHAPE_COUNT = 8, DG_MAX_VERTICES = 8, DG_MAX_FACES = 6, DG_MAX_FACTORS = 3, DG_MAX_ORIENTATIONS = 8 };

// A set of shapes has bit `shape` for each.
#define DG_EACH_SHAPE(shape, set)                                                                                      \
  for (dg_shape shape = DG_POINT; (int)(shape) < DG_SHAPE_COUNT; (shape)++)                                            \
    if ((set) >> (shape) & 1)

typedef struct {
  dg_shape shape;
  int vertices[4]; // the images of the vertices of `shape`
} dg_shape_face;

// A shape is a product of factors, fastest first: a hex is three lines, and a prism a triangle and a line. Its faces
// are those of each factor in turn, times the other factors. So every operator is a sum of Kronecker products.
typedef struct {
  const char *name;
  int dim, vertex_count, face_count, factor_count;
  double vertices[DG_MAX_VERTICES][3];
  dg_shape_face faces[DG_MAX_FACES];
  dg_shape factors[DG_MAX_FACTORS];
} dg_shape_info;

extern const dg_shape_info dg_shapes[DG_SHAPE_COUNT];

static inline bool dg_shape_is_tensor(dg_shape shape) { return dg_shapes[shape].factor_count == dg_shapes[shape].dim; }

// The reference position xi[dim] of the point s[dim - 1] of a face.
void dg_face_point(dg_shape shape, int face, const double *s, double *xi);

// The outward reference normal of a face, times the ratio of its area to that of its own reference shape.
void dg_face_normal(dg_shape shape, int face, double normal[3]);

// The ways in which two faces of one shape can meet. In orientation o, vertex k of one side is vertex
// dg_orientation(shape, o)[k] of the other. Orientation 0 is the identity.
int dg_orientation_count(dg_shape face_shape);
const int *dg_orientation(dg_shape face_shape, int orientation);

// The other side's coordinates for the point s of a face.
void dg_orient_point(dg_shape face_shape, int orientation, const double *s, double *other);
