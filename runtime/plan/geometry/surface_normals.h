// The metric terms on the faces of a surface. Two elements meet there at an angle, so their own normals are not
// opposite. Each side takes the difference of the two, scaled to length 1, and the mean of their ratios of lengths.
// Both sides compute that from the same numbers, also across a cut, and so agree to the bit.
#pragma once

#include "plan/layout/space.h"

typedef struct dg_surface_normals dg_surface_normals;

// For a space on faces. All the ranks of its mesh call this, under dg_collectively.
dg_surface_normals *dg_surface_normals_create(dg_arena *arena, const dg_space *faces);

// As dg_metric_form and dg_metric_values.
dg_geometry_form dg_surface_normal_form(const dg_surface_normals *self, int64_t element);
const double *dg_surface_normal_values(dg_surface_normals *self, int64_t element, dg_geometry_form form);
