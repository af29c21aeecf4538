#include "plan/geometry/projection.h"

#include <math.h>
#include <string.h>

#include "element/basis.h"
#include "element/points.h"
#include "mesh/mapping.h"
#include "plan/geometry/metrics.h"
#include "plan/layout/domain.h"

// J at some reference points, and the weights that interpolate there what is known at the vertices.
typedef struct {
  dg_mapping *mapping;
  dg_matrix from_vertices, metric, values;
} sampler;

struct dg_projector {
  const dg_mesh *mesh;
  dg_metrics *classes;
  bool uses_density;
  sampler vertices, probes, points, nodes; // the last are those of the space that is projected onto
  dg_operator projection, interpolation;   // for a defect; from the points to the nodes, and back
  const double *weights;
  double *means, *values, *work;
};

static sampler make_sampler(dg_arena *arena, const dg_mesh *mesh, dg_shape shape, dg_matrix points) {
  return (sampler){dg_mapping_create(arena, shape, points),
                   dg_lagrange(arena, shape, 1, dg_geometry_nodes(arena, shape, 1), points, DG_VALUE),
                   dg_zeros(arena, points.rows, dg_metric_columns(mesh)), dg_zeros(arena, points.rows, 1)};
}

// With the vertices, enough to show a J that is not multilinear.
static dg_matrix probes_of(dg_arena *arena, dg_shape shape) {
  return dg_reference_create(arena, shape, &(dg_recipe){.order = 1, .degree = 4})->points;
}

dg_projector *dg_projector_create(dg_arena *arena, const dg_space *points, const dg_space *onto, dg_shape shape) {
  const dg_reference *from = points->references[shape];
  dg_projector *self = DG_NEW(arena, dg_projector, 1);
  self->mesh = points->domain->mesh;
  self->classes = dg_metrics_create(arena, points, shape);
  self->uses_density =
      onto ? dg_projects_with_density(&points->recipe, &onto->recipe, shape) : dg_shape_is_tensor(shape);
  self->vertices = make_sampler(arena, self->mesh, shape, dg_geometry_nodes(arena, shape, 1));
  self->probes = make_sampler(arena, self->mesh, shape, probes_of(arena, shape));
  self->points = make_sampler(arena, self->mesh, shape, from->points);
  if (!onto) return self;
  const dg_reference *to = onto->references[shape];
  self->nodes = make_sampler(arena, self->mesh, shape, to->points);
  self->projection = dg_projection(arena, from, to);
  self->interpolation = dg_interpolation(arena, to, from);
  self->weights = dg_operator_dense(arena, dg_weights(arena, from, false)).entries;
  int most = 1;
  for (int f = 0; f < from->factor_count; f++)
    most *= DG_MAX(from->factors[f].volume.points.rows, to->factors[f].volume.points.rows);
  self->means = DG_NEW(arena, double, from->points.rows);
  self->values = DG_NEW(arena, double, most);
  self->work = DG_NEW(arena, double, most);
  return self;
}

// The density ---------------------------------------------------------------------------------------------------------

static dg_matrix jacobians_in(dg_matrix metric, const sampler *at) {
  for (int p = 0; p < metric.rows; p++) at->values.entries[p] = 1 / dg_row(metric, p)[metric.columns - 1];
  return at->values;
}

static dg_matrix jacobians(const dg_projector *self, const sampler *at, int64_t element) {
  dg_map_metric(at->mapping, self->mesh, element, DG_POINTWISE, at->metric);
  return jacobians_in(at->metric, at);
}

// If it has, then the vertices' values are its density there. A J that is nearly multilinear passes, since any
// multilinear density gives a projection.
static bool has_density(const dg_projector *self, int64_t element) {
  if (!self->uses_density || dg_metric_form(self->classes, element) == DG_CONSTANT) return false;
  const dg_matrix corners = jacobians(self, &self->vertices, element), exact = jacobians(self, &self->probes, element);
  const double size = dg_largest_entry(corners);
  for (int p = 0; p < exact.rows; p++) {
    double miss = exact.entries[p];
    for (int v = 0; v < corners.rows; v++) miss -= dg_row(self->probes.from_vertices, p)[v] * corners.entries[v];
    if (!(fabs(miss) <= 1e-9 * size)) return false;
  }
  for (int v = 0; v < corners.rows; v++) corners.entries[v] /= size;
  return true;
}

static double *density(const dg_projector *self, const sampler *at, bool varies) {
  if (varies) dg_multiply(at->from_vertices, self->vertices.values, at->values);
  for (int p = 0; !varies && p < at->values.rows; p++) at->values.entries[p] = 1;
  return at->values.entries;
}

// The defect ----------------------------------------------------------------------------------------------------------

// Replaces the row `values` by its product with an operator of one block, a factor at a time. Each pass takes the
// fastest axis, and leaves its own as the slowest.
static void multiply_row(const dg_projector *self, dg_operator by) {
  int size = by.rows;
  for (int f = 0; f < by.blocks->factor_count; f++) {
    const dg_matrix factor = by.blocks->factors[f];
    const int lines = size / factor.rows;
    dg_multiply((dg_matrix){lines, factor.rows, self->values}, factor, (dg_matrix){lines, factor.columns, self->work});
    for (int line = 0; line < lines; line++)
      for (int j = 0; j < factor.columns; j++) self->values[j * lines + line] = self->work[line * factor.columns + j];
    size = lines * factor.columns;
  }
}

// The row that gives the mean of f from g, less that which gives the mean of the first term. False if only rounding is
// left.
static bool find_defect(const dg_projector *self, int64_t element) {
  if (dg_metric_form(self->classes, element) == DG_CONSTANT) return false;
  const int count = self->points.values.rows;
  const bool varies = has_density(self, element);
  const double *jacobian = jacobians_in(dg_unprojected_metric(self->classes, element), &self->points).entries;
  double volume = 0, left = 0;
  for (int p = 0; p < count; p++) volume += self->weights[p] * jacobian[p];
  for (int p = 0; p < count; p++) self->values[p] = self->means[p] = self->weights[p] * jacobian[p] / volume;

  const double *at_nodes = density(self, &self->nodes, varies), *at_points = density(self, &self->points, varies);
  multiply_row(self, self->interpolation);
  for (int n = 0; n < self->nodes.values.rows; n++) self->values[n] /= at_nodes[n];
  multiply_row(self, self->projection);
  for (int p = 0; p < count; p++) {
    self->values[p] = self->means[p] / at_points[p] - self->values[p];
    left += fabs(self->values[p] * at_points[p]);
  }
  return left > 64 * DBL_EPSILON;
}

// Only a projector for a defect has weights.
dg_geometry_form dg_projector_form(dg_projector *self, int64_t element) {
  return (self->weights ? find_defect : has_density)(self, element) ? DG_POINTWISE : DG_CONSTANT;
}

const double *dg_projector_values(dg_projector *self, int64_t element, bool inverts_density) {
  const int count = self->points.values.rows;
  if (self->weights) return find_defect(self, element) ? self->values : memset(self->values, 0, count * sizeof(double));
  double *values = density(self, &self->points, has_density(self, element));
  for (int p = 0; inverts_density && p < count; p++) values[p] = 1 / values[p];
  return values;
}
