// Decides whether the Jacobian of an element keeps one sign, everywhere in it.
#pragma once

#include "mesh/draft.h"

typedef enum { DG_RIGHT_HANDED, DG_LEFT_HANDED, DG_TANGLED, DG_DEGENERATE, DG_ALL_BUT_DEGENERATE } dg_handedness;

// For the elements of one shape and geometry order.
typedef struct dg_jacobian dg_jacobian;

dg_jacobian *dg_jacobian_create(dg_arena *arena, dg_shape shape, int order);

// `nodes` is [axis][node], of an element that is scaled to unit size.
dg_handedness dg_handedness_of(const dg_jacobian *self, dg_matrix nodes);
