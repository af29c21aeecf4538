// The metric terms of one element on a space's points or faces, in each of the forms of dg_geometry_form.
//
// A uniform flow stays uniform if the weak divergence of the cofactors S equals the lift of the scaled normals m. On a
// curved element both are the L2 projections of the exact ones: testing against the space sees no difference, so the
// divergence theorem carries over, and m depends on the face alone, so that neighbours of any shape agree on it. Where
// the space's own integration is not exact (Lobatto points, pyramids), the least change to S restores the identity.
//
// Lobatto nodes on a mesh of only lines, quads or hexes take the terms of interpolant.h instead, which satisfy more.
//
// On a surface the divergence of S is the curvature, so nothing is projected or corrected. The normals here are each
// element's own, which surface_normals.h then reconciles.
#pragma once

#include "plan/layout/space.h"

typedef struct dg_metrics dg_metrics;

dg_metrics *dg_metrics_create(dg_arena *arena, const dg_space *space, dg_shape shape);

// The most compact form that holds the element.
dg_geometry_form dg_metric_form(dg_metrics *metrics, int64_t element);

int dg_metric_size(const dg_metrics *metrics, dg_geometry_form form);

// [point][dg_metric_columns], not for faces. Its J is the one that the space integrates with. Valid until the next
// call.
dg_matrix dg_unprojected_metric(dg_metrics *metrics, int64_t element);

// In a form that holds the element. Valid until the next call.
const double *dg_metric_values(dg_metrics *metrics, int64_t element, dg_geometry_form form);
