#include "plan/mapping.h"

#include "element/basis.h"

dg_matrix dg_centre_of(dg_arena *arena, dg_shape shape) {
  const dg_shape_info *info = &dg_shapes[shape];
  const dg_matrix centre = dg_zeros(arena, 1, info->dim);
  for (int v = 0; v < info->vertex_count; v++)
    for (int d = 0; d < info->dim; d++) centre.entries[d] += info->vertices[v][d] / info->vertex_count;
  return centre;
}

dg_mapping *dg_mapping_create(dg_arena *arena, dg_shape shape, dg_matrix points) {
  dg_mapping *mapping = DG_NEW(arena, dg_mapping, 1);
  *mapping = (dg_mapping){arena, shape, points};
  mapping->nodes = dg_zeros(arena, dg_basis_size(shape, DG_MAX_GEOMETRY_ORDER), points.columns);
  for (int i = 0; i < DG_COUNT(mapping->result); i++) mapping->result[i] = dg_zeros(arena, points.rows, points.columns);
  return mapping;
}

static const double *first_vertex(const dg_mesh *mesh, int64_t element) {
  return &mesh->coords[mesh->connectivity[mesh->elements[element].first_node] * mesh->dim];
}

// As dg_lagrange, but the axes share one inversion.
static dg_matrix make_basis(dg_mapping *mapping, int order, int axis) {
  dg_arena *arena = mapping->arena;
  const dg_shape shape = mapping->shape;
  dg_matrix *to_modes = &mapping->to_modes[order];
  if (!to_modes->entries)
    *to_modes = dg_inverse(arena, dg_modes(arena, shape, order, dg_geometry_nodes(arena, shape, order), DG_VALUE));
  return dg_product(arena, dg_modes(arena, shape, order, mapping->points, axis), *to_modes);
}

// Relative to the first vertex, so that a small element far from the origin loses no digits.
static dg_matrix evaluate(dg_mapping *mapping, const dg_mesh *mesh, int64_t element, int axis) {
  const int order = mesh->elements[element].order, dim = mesh->dim;
  dg_matrix *basis = &mapping->bases[order][1 + axis];
  if (!basis->entries) *basis = make_basis(mapping, order, axis);
  const int64_t *nodes = &mesh->connectivity[mesh->elements[element].first_node];
  const double *origin = first_vertex(mesh, element);
  mapping->nodes.rows = basis->columns;
  for (int n = 0; n < basis->columns; n++)
    for (int d = 0; d < dim; d++) dg_row(mapping->nodes, n)[d] = mesh->coords[nodes[n] * dim + d] - origin[d];
  dg_multiply(*basis, mapping->nodes, mapping->result[1 + axis]);
  return mapping->result[1 + axis];
}

dg_matrix dg_map_coords(dg_mapping *mapping, const dg_mesh *mesh, int64_t element) {
  const dg_matrix coords = evaluate(mapping, mesh, element, DG_VALUE);
  const double *origin = first_vertex(mesh, element);
  for (int p = 0; p < coords.rows; p++)
    for (int d = 0; d < coords.columns; d++) dg_row(coords, p)[d] += origin[d];
  return coords;
}

void dg_map_metric(dg_mapping *mapping, const dg_mesh *mesh, int64_t element, dg_matrix metric) {
  const int dim = mesh->dim;
  for (int a = 0; a < dim; a++) evaluate(mapping, mesh, element, a);
  for (int p = 0; p < metric.rows; p++) {
    double tangents[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, *out = dg_row(metric, p), jacobian = 0;
    for (int a = 0; a < dim && a < 3; a++)
      for (int b = 0; b < dim && b < 3; b++) tangents[a][b] = dg_row(mapping->result[1 + a], p)[b];
    for (int a = 0; a < dim; a++)
      for (int b = 0; b < dim; b++) {
        const double *s = tangents[(a + 1) % 3], *t = tangents[(a + 2) % 3];
        out[a * dim + b] = s[(b + 1) % 3] * t[(b + 2) % 3] - s[(b + 2) % 3] * t[(b + 1) % 3];
      }
    for (int b = 0; b < dim && b < 3; b++) jacobian += tangents[0][b] * out[b];
    out[dim * dim] = 1 / jacobian;
  }
}
