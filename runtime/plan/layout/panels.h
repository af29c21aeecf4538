// Lays a surface out flat, so that its elements can be turned and ordered as those of a plane are. A panel is a
// connected region whose elements all face most nearly along the same axis. A sphere has six.
#pragma once

#include "mesh/mesh.h"

// The two axes that an element lies along, in the order that has its hand, and then the one that it faces along.
typedef struct {
  int axes[3];
} dg_view;

dg_view dg_view_of(const dg_mesh *mesh, const dg_element *element);

// Where an element lies in its panel, counted in elements.
typedef struct {
  int64_t element;
  float x[2];
  bool starts_panel;
} dg_flat_element;

// All the elements, panel by panel.
const dg_flat_element *dg_flatten_surface(dg_arena *arena, const dg_mesh *mesh);
