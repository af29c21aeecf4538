// What `project` needs of an element whose Jacobian J varies.
//
// Its true mass matrix would be dense, and its own. So with g = density f, the result is Pi(g) / density + sum(defect
// g), where Pi is the reference element's projection. The first term returns every function of the space. The second is
// a constant that makes up the integral, as the points of f take it, and is zero for those functions.
//
// The density is 1, except where Gauss's nodes make the true mass matrix diagonal: on a line, quad or hex whose J is
// linear along each axis. There it is in proportion to J, and the first term is the true L2 projection.
#pragma once

#include "element/operators.h"
#include "plan/layout/space.h"

typedef struct dg_projector dg_projector;

// Gives the defect of the projection from `points` onto `onto`; or if that is NULL, the density at `points`.
dg_projector *dg_projector_create(dg_arena *arena, const dg_space *points, const dg_space *onto, dg_shape shape);

// DG_CONSTANT or DG_POINTWISE: the most compact form that holds the element.
dg_geometry_form dg_projector_form(dg_projector *self, int64_t element);

// One for each point. Valid until the next call.
const double *dg_projector_values(dg_projector *self, int64_t element, bool inverts_density);
