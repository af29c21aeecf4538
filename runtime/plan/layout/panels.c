#include "plan/layout/panels.h"

#include <math.h>

#include "mesh/mapping.h"

static const double *vertex_of(const dg_mesh *mesh, const dg_element *element, int vertex) {
  return &mesh->coords[3 * mesh->connectivity[element->first_node + vertex]];
}

dg_view dg_view_of(const dg_mesh *mesh, const dg_element *element) {
  double diagonals[2][3]; // of a triangle, two sides
  for (int d = 0; d < 3; d++) {
    diagonals[0][d] = vertex_of(mesh, element, 2)[d] - vertex_of(mesh, element, 0)[d];
    diagonals[1][d] = vertex_of(mesh, element, element->shape == DG_QUAD ? 3 : 0)[d] - vertex_of(mesh, element, 1)[d];
  }
  int facing = 2;
  for (int d = 0; d < 2; d++)
    if (fabs(dg_cross_entry(diagonals[0], diagonals[1], d)) > fabs(dg_cross_entry(diagonals[0], diagonals[1], facing)))
      facing = d;
  const bool is_reversed = dg_cross_entry(diagonals[0], diagonals[1], facing) < 0;
  return (dg_view){{(facing + 1 + is_reversed) % 3, (facing + 2 - is_reversed) % 3, facing}};
}

static double centre_along(const dg_mesh *mesh, int64_t e, int axis) {
  const int count = dg_shapes[mesh->elements[e].shape].vertex_count;
  double sum = 0;
  for (int v = 0; v < count; v++) sum += vertex_of(mesh, &mesh->elements[e], v)[axis];
  return sum / count;
}

// From quad to quad a step is along one axis, so that rows stay rows however the surface bends.
static dg_flat_element step_to(const dg_mesh *mesh, dg_view view, dg_flat_element from, int64_t next) {
  double way[2];
  for (int a = 0; a < 2; a++)
    way[a] = centre_along(mesh, next, view.axes[a]) - centre_along(mesh, from.element, view.axes[a]);
  const bool are_quads = mesh->elements[from.element].shape == DG_QUAD && mesh->elements[next].shape == DG_QUAD;
  if (are_quads) way[fabs(way[0]) > fabs(way[1])] = 0;
  const double length = fmax(hypot(way[0], way[1]), DBL_MIN) * (are_quads ? 1 : 2);
  return (dg_flat_element){next, {from.x[0] + (float)(way[0] / length), from.x[1] + (float)(way[1] / length)}};
}

// Breadth first, with the list as the queue.
const dg_flat_element *dg_flatten_surface(dg_arena *arena, const dg_mesh *mesh) {
  dg_flat_element *all = DG_NEW(arena, dg_flat_element, mesh->element_count), *end = all;
  bool *is_listed = DG_NEW(arena, bool, mesh->element_count);
  for (int64_t seed = 0; seed < mesh->element_count; seed++) {
    if (is_listed[seed]) continue;
    const dg_view view = dg_view_of(mesh, &mesh->elements[seed]);
    is_listed[seed] = true, *end++ = (dg_flat_element){seed, .starts_panel = true};
    for (const dg_flat_element *own = end - 1; own < end; own++) {
      const dg_element *element = &mesh->elements[own->element];
      for (int f = 0; f < dg_shapes[element->shape].face_count; f++) {
        const dg_face *face = &mesh->faces[element->first_face + f];
        if (face->neighbor < 0 || face->is_periodic || is_listed[face->neighbor] ||
            dg_view_of(mesh, &mesh->elements[face->neighbor]).axes[2] != view.axes[2])
          continue;
        is_listed[face->neighbor] = true, *end++ = step_to(mesh, view, *own, face->neighbor);
      }
    }
  }
  return all;
}
