// The metric terms of an element's map as interpolated at the Lobatto nodes of a line, quad or hex.
//
// With D_a the derivative at the nodes along axis a, they satisfy sum_a D_a S_a = 0 at any geometry order, because the
// D_a commute. For that a hex takes the curl form of S (Kopriva, 2006). On a face across axis a, S_a depends only on
// the nodes of that face. So it serves as the scaled normal, and the two sides agree if both are of this kind.
#pragma once

#include "plan/layout/space.h"

typedef struct dg_interpolant dg_interpolant;

// NULL unless the space has Lobatto nodes, and the whole mesh is of one of those shapes.
dg_interpolant *dg_interpolant_create(dg_arena *arena, const dg_space *space, dg_shape shape);

// [node][dg_metric_columns], as from dg_map_metric. Valid until the next call. Raises an error unless J is positive.
dg_matrix dg_interpolant_metric(dg_interpolant *self, int64_t element);

// [face point]: the node that lies there.
const int *dg_interpolant_face_nodes(const dg_interpolant *self);
