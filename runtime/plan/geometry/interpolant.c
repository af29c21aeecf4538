#include "plan/geometry/interpolant.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "element/basis.h"
#include "mesh/mapping.h"
#include "plan/layout/domain.h"

// The map is a linear one plus a bend. Only the bend is differentiated, so rounding is in proportion to the curvature,
// and does not grow with the distance from the origin.
struct dg_interpolant {
  const dg_space *space;
  dg_mapping *at_nodes;
  dg_matrix derivative; // on a line
  const int *face_nodes;
  double linear[3][3];
  dg_matrix bend, slopes[3], potential, change; // [node][dim]
  dg_matrix metric;
};

dg_interpolant *dg_interpolant_create(dg_arena *arena, const dg_space *space, dg_shape shape) {
  const dg_recipe *recipe = &space->recipe;
  if (recipe->family != DG_LOBATTO || recipe->degree != DG_NODAL) return NULL;
  if (!dg_shape_is_tensor(shape) || dg_shapes_of_whole_mesh(space->domain) != 1U << shape) return NULL;
  const dg_reference *reference = space->references[shape];
  const dg_matrix line = reference->factors[0].nodes.points;
  const int nodes = reference->points.rows, dim = space->domain->mesh->dim;

  dg_interpolant *self = DG_NEW(arena, dg_interpolant, 1);
  self->space = space;
  self->at_nodes = dg_mapping_create(arena, shape, reference->points);
  self->derivative = dg_lagrange(arena, DG_LINE, recipe->order, line, line, 0);
  self->face_nodes = dg_nodes_of_faces(arena, reference);
  for (int a = 0; a < DG_COUNT(self->slopes); a++) self->slopes[a] = dg_zeros(arena, nodes, dim);
  self->potential = dg_zeros(arena, nodes, dim);
  self->change = dg_zeros(arena, nodes, dim);
  self->metric = dg_zeros(arena, nodes, dg_metric_columns(space->domain->mesh));
  return self;
}

const int *dg_interpolant_face_nodes(const dg_interpolant *self) { return self->face_nodes; }

// From differences, so that a constant leaves no rounding: the two sides of a face measure from different points.
static void differentiate(const dg_interpolant *self, dg_matrix values, int axis, dg_matrix result) {
  const int count = self->derivative.rows;
  int stride = 1;
  for (int a = 0; a < axis; a++) stride *= count;
  for (int node = 0; node < values.rows; node++) {
    const int i = node / stride % count;
    for (int d = 0; d < values.columns; d++) {
      double sum = 0;
      for (int j = 0; j < count; j++)
        sum += dg_row(self->derivative, i)[j] * (dg_row(values, node + (j - i) * stride)[d] - dg_row(values, node)[d]);
      dg_row(result, node)[d] = sum;
    }
  }
}

// What the bend adds to (x cross D_c x) / 2.
static void fill_potential(dg_interpolant *self, int c) {
  for (int node = 0; node < self->bend.rows; node++) {
    const double *xi = dg_row(self->at_nodes->points, node), *bend = dg_row(self->bend, node);
    double x[3];
    for (int d = 0; d < 3; d++)
      x[d] = bend[d] + xi[0] * self->linear[0][d] + xi[1] * self->linear[1][d] + xi[2] * self->linear[2][d];
    for (int d = 0; d < 3; d++)
      dg_row(self->potential, node)[d] =
          (dg_cross_entry(x, dg_row(self->slopes[c], node), d) + dg_cross_entry(bend, self->linear[c], d)) / 2;
  }
}

// S_a += sign D_b potential
static void add_to_cofactors(dg_interpolant *self, int a, double sign, int b) {
  differentiate(self, self->potential, b, self->change);
  for (int node = 0; node < self->metric.rows; node++)
    for (int d = 0; d < 3; d++) dg_row(self->metric, node)[3 * a + d] += sign * dg_row(self->change, node)[d];
}

// S_a = (D_b (x cross D_c x) - D_c (x cross D_b x)) / 2 for cyclic (a, b, c), which is exact for the linear part.
static void take_curl_form(dg_interpolant *self) {
  for (int node = 0; node < self->metric.rows; node++)
    for (int a = 0; a < 3; a++)
      for (int d = 0; d < 3; d++)
        dg_row(self->metric, node)[3 * a + d] = dg_cross_entry(self->linear[(a + 1) % 3], self->linear[(a + 2) % 3], d);
  for (int c = 0; c < 3; c++) {
    fill_potential(self, c);
    add_to_cofactors(self, (c + 1) % 3, 1, (c + 2) % 3);
    add_to_cofactors(self, (c + 2) % 3, -1, (c + 1) % 3);
  }
}

// The mesh's own map has been checked, but an interpolant of lower order may fold where that does not.
static void check_jacobian(const dg_interpolant *self, int64_t element) {
  const dg_mesh *mesh = self->space->domain->mesh;
  const int order = self->space->recipe.order, geometry_order = mesh->elements[element].order;
  if (order >= geometry_order) return;
  double least = INFINITY, most = 0;
  for (int node = 0; node < self->metric.rows; node++) {
    const double jacobian = 1 / dg_row(self->metric, node)[self->metric.columns - 1];
    least = DG_MIN(least, jacobian), most = DG_MAX(most, jacobian);
  }
  if (least > 1e-12 * most) return;
  dg_raise(DG_ERROR_MESH,
           "%s: element %" PRId64 " is too curved for the lobatto nodes of order %d that %s has: the map through "
           "them has a Jacobian that is not positive; refine the mesh there, use gauss nodes, or raise the order to %d",
           mesh->source, mesh->elements[element].tag, order, self->space->name, geometry_order);
}

dg_matrix dg_interpolant_metric(dg_interpolant *self, int64_t element) {
  const dg_mesh *mesh = self->space->domain->mesh;
  self->bend = dg_map_bend(self->at_nodes, mesh, element, self->linear);
  for (int a = 0; a < dg_element_dim(mesh); a++) differentiate(self, self->bend, a, self->slopes[a]);
  dg_metric_from_slopes(self->linear, self->slopes, self->metric);
  check_jacobian(self, element);
  if (dg_element_dim(mesh) == 3) take_curl_form(self);
  return self->metric;
}
