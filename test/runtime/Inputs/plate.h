// The mesh that the tests of slope.dg use.
#pragma once

#include "Inputs/samples.h"

// 3 by 2, and periodic along x. Its sides are of the kinds `low` and `high`, unless those are NULL.
static inline dg_mesh *new_plate(dg_shape shape, const char *low, const char *high) {
  dg_mesh *mesh;
  EXPECT_OK(dg_mesh_box(&(dg_box){shape, {5, 3}, .high = {3, 2}, .periodic = {true}}, &mesh));
  if (low) EXPECT_OK(dg_mesh_map_boundary(mesh, "y_low", low));
  if (high) EXPECT_OK(dg_mesh_map_boundary(mesh, "y_high", high));
  return mesh;
}

static inline double parabola(const double x[3], int component) { return (void)component, x[1] * x[1] / 2; }
static inline double parabola_slope(const double x[3], int axis) { return axis == 1 ? x[1] : 0; }
