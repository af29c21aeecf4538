// Spaces and fields, as the plan lays them out.
#pragma once

#include "element/reference.h"
#include "mesh/mesh.h"

typedef enum {
  DG_AT_ITEMS,  // a mesh or set itself: one point per item
  DG_AT_POINTS, // a nodal or quadrature space
  DG_AT_FACES   // the faces of one
} dg_site;

struct dg_space {
  const char *name;
  const struct dg_domain *domain;
  const dg_mesh *mesh; // NULL on a set
  dg_site site;
  const dg_reference *references[DG_SHAPE_COUNT]; // for each shape of the mesh; none at items
  int points[DG_SHAPE_COUNT];                     // per item; the items of a set have the shape DG_POINT
  int64_t size;
  const dg_space *faces;
};

struct dg_field {
  const dg_space *space;
  int components;
  void *values; // [pack][point][component][lane], in the module's precision
  size_t bytes;
};
