// A connected, checked mesh: what every source of meshes produces, and what plans are made from.
#pragma once

#include <stdatomic.h>

#include "element/matrix.h"
#include "element/shape.h"

enum { DG_MAX_GEOMETRY_ORDER = 4, DG_NO_ELEMENT = -1, DG_NO_GROUP = -1 };

// Right-handed, with the complete set of nodes of its geometry order, in Gmsh's order: vertices first.
typedef struct {
  int64_t tag;
  int64_t first_node; // into `connectivity`
  int64_t first_face; // into `faces`, which follow dg_shapes[shape].faces
  uint8_t shape, order;
} dg_element;

// One side of a face. Periodic faces are interior, and their two sides are exact translates.
typedef struct {
  int64_t neighbor;    // the other side's element, or DG_NO_ELEMENT on a boundary
  int32_t group;       // on a boundary: an index into `groups`, or DG_NO_GROUP
  uint8_t face;        // the other side's face
  uint8_t orientation; // see dg_orientation
} dg_face;

typedef struct {
  const char *name;
  const char *kind; // from dg_mesh_map_boundary, or NULL
} dg_group;

struct dg_mesh {
  dg_arena arena;
  atomic_int owners;
  const char *source; // for messages: the file's path, or words such as "the box mesh"
  int dim, group_count;
  int64_t node_count, element_count;
  double *coords;       // [node][dim]
  dg_element *elements; // in the source's order
  int64_t *connectivity;
  dg_face *faces;
  dg_group *groups;
};

// Adds an owner; dg_mesh_destroy removes one.
dg_mesh *dg_mesh_retain(const dg_mesh *mesh);

// The reference coordinates [node][dim] of the geometry nodes of an element.
dg_matrix dg_geometry_nodes(dg_arena *arena, dg_shape shape, int order);
