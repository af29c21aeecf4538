// A map is held in monomials, which are quick to evaluate and accurate enough at geometry orders. Newton's method
// inverts it.
#include "mesh/locate.h"

enum { POWERS = 2 * DG_MAX_GEOMETRY_ORDER + 2, MOST_STEPS = 20 };

// In reference coordinates.
static const double last_step = 1e-6, rounding = 1e-9, on_face = 1e-6;

// Of x, y and z; on a pyramid, of x, y and the width (1 - z) / 2, whose exponent may be negative.
typedef struct {
  dg_shape shape;
  int order;
  int (*exponents)[3];
  dg_matrix from_nodes; // [monomial][node]
  dg_position centre, face_centres[DG_MAX_FACES], face_normals[DG_MAX_FACES];
} basis;

struct dg_locator {
  dg_draft *draft;
  basis bases[DG_SHAPE_COUNT][DG_MAX_GEOMETRY_ORDER + 1];

  int64_t element;
  const basis *basis;
  dg_position origin, coefficients[DG_MAX_NODES];
};

typedef struct {
  double values[3][POWERS], slopes[3][POWERS];
} powers;

static int power_index(int exponent) { return exponent + DG_MAX_GEOMETRY_ORDER + 1; }

static void take_powers(const basis *of, dg_position xi, powers *made) {
  for (int a = 0; a < 3; a++) {
    const bool is_width = of->shape == DG_PYRAMID && a == 2;
    const double base = is_width ? copysign(fmax(fabs(1 - xi.x[a]), 1e-12), 1 - xi.x[a]) / 2 : xi.x[a];
    double *values = &made->values[a][power_index(0)], *slopes = &made->slopes[a][power_index(0)];
    values[-1] = 0, values[0] = 1;
    for (int k = 1; k <= of->order; k++) values[k] = values[k - 1] * base;
    for (int k = 1; is_width && k <= of->order + 1; k++) values[-k] = values[1 - k] / base;
    for (int k = is_width ? -of->order : 0; k <= of->order; k++) slopes[k] = (is_width ? -0.5 : 1) * k * values[k - 1];
  }
}

// Nodes lie on a lattice, and a node's place there gives the exponents of one monomial.
static void find_exponents(const basis *of, dg_position xi, int exponents[3]) {
  const double width = of->shape == DG_PYRAMID ? (1 - xi.x[2]) / 2 : 1;
  for (int a = 0; a < 3 && a < dg_shapes[of->shape].dim; a++)
    exponents[a] = (int)lround((xi.x[a] + width) / 2 * of->order);
  if (of->shape == DG_PYRAMID) exponents[2] = (int)lround(width * of->order) - exponents[0] - exponents[1];
}

static dg_position position_in_row(dg_matrix points, int row) {
  dg_position xi = {0};
  for (int a = 0; a < 3 && a < points.columns; a++) xi.x[a] = dg_row(points, row)[a];
  return xi;
}

static void make_basis(dg_draft *draft, basis *made) {
  const dg_shape_info *info = &dg_shapes[made->shape];
  const dg_matrix nodes = dg_layout_of(draft, made->shape, made->order)->nodes;
  made->exponents = dg_arena_alloc(&draft->scratch, nodes.rows, sizeof *made->exponents);
  for (int n = 0; n < nodes.rows; n++) find_exponents(made, position_in_row(nodes, n), made->exponents[n]);
  const dg_matrix values = dg_zeros(&draft->scratch, nodes.rows, nodes.rows);
  for (int n = 0; n < nodes.rows; n++) {
    powers at;
    take_powers(made, position_in_row(nodes, n), &at);
    for (int m = 0; m < nodes.rows; m++) {
      dg_row(values, n)[m] = 1;
      for (int a = 0; a < 3; a++) dg_row(values, n)[m] *= at.values[a][power_index(made->exponents[m][a])];
    }
  }
  made->from_nodes = dg_inverse(&draft->scratch, values);
  for (int v = 0; v < info->vertex_count; v++)
    made->centre = dg_moved(made->centre, 1.0 / info->vertex_count, position_in_row(nodes, v));
  for (int f = 0; f < info->face_count; f++) {
    dg_face_point(made->shape, f, (double[2]){0, 0}, made->face_centres[f].x);
    dg_face_normal(made->shape, f, made->face_normals[f].x);
  }
}

dg_locator *dg_locator_create(dg_draft *draft) {
  dg_locator *self = DG_NEW(&draft->scratch, dg_locator, 1);
  self->draft = draft;
  self->element = DG_NO_ELEMENT;
  return self;
}

static void take_up(dg_locator *self, int64_t e) {
  if (self->element == e) return;
  const dg_element *element = &self->draft->elements.items[e];
  basis *own = &self->bases[element->shape][element->order];
  if (!own->order) {
    *own = (basis){element->shape, element->order};
    make_basis(self->draft, own);
  }
  const int64_t *nodes = dg_nodes_of(self->draft, e);
  self->element = e, self->basis = own, self->origin = self->draft->nodes.items[nodes[0]];
  dg_position offsets[DG_MAX_NODES];
  const int count = own->from_nodes.rows;
  for (int n = 0; n < count; n++) offsets[n] = dg_moved(self->draft->nodes.items[nodes[n]], -1, self->origin);
  for (int m = 0; m < count; m++) {
    dg_position sum = {0};
    for (int n = 0; n < count; n++) sum = dg_moved(sum, dg_row(own->from_nodes, m)[n], offsets[n]);
    self->coefficients[m] = sum;
  }
}

// Returns the offset from the origin, and fills in the gradient of each reference coordinate.
static dg_position evaluate(const dg_locator *self, dg_position xi, dg_position gradients[3]) {
  powers at;
  take_powers(self->basis, xi, &at);
  dg_position x = {0}, tangents[3] = {0};
  for (int a = self->draft->dim; a < 3; a++) tangents[a].x[a] = 1;
  for (int m = 0; m < self->basis->from_nodes.rows; m++) {
    const int *exponents = self->basis->exponents[m];
    const int i = power_index(exponents[0]), j = power_index(exponents[1]), k = power_index(exponents[2]);
    const double u = at.values[0][i], v = at.values[1][j], w = at.values[2][k];
    x = dg_moved(x, u * v * w, self->coefficients[m]);
    tangents[0] = dg_moved(tangents[0], at.slopes[0][i] * v * w, self->coefficients[m]);
    tangents[1] = dg_moved(tangents[1], u * at.slopes[1][j] * w, self->coefficients[m]);
    tangents[2] = dg_moved(tangents[2], u * v * at.slopes[2][k], self->coefficients[m]);
  }
  if (self->draft->is_surface) tangents[2] = dg_unit(dg_cross(tangents[0], tangents[1]));
  const double jacobian = dg_determinant(tangents);
  for (int a = 0; a < 3; a++)
    gradients[a] = dg_moved((dg_position){0}, 1 / jacobian, dg_cross(tangents[(a + 1) % 3], tangents[(a + 2) % 3]));
  return x;
}

dg_position dg_point_on_side(dg_locator *self, dg_draft_side side, const double *s, dg_position *normal) {
  take_up(self, side.element);
  dg_position xi = {0}, gradients[3], outwards = {0};
  dg_face_point(self->basis->shape, side.face, s, xi.x);
  const dg_position offset = evaluate(self, xi, gradients);
  for (int a = 0; a < 3; a++) outwards = dg_moved(outwards, self->basis->face_normals[side.face].x[a], gradients[a]);
  *normal = dg_moved((dg_position){0}, 1 / sqrt(dg_dot(outwards, outwards)), outwards);
  return dg_moved(self->origin, 1, offset);
}

// Steps are cut short, as the map may fold outside the element. On a surface they lead to the nearest point.
static bool invert(const dg_locator *self, dg_position offset, dg_position *xi) {
  *xi = self->basis->centre;
  for (int steps = 0; steps < MOST_STEPS && dg_distance(*xi, (dg_position){0}) < 2; steps++) {
    dg_position gradients[3], step;
    const dg_position miss = dg_moved(offset, -1, evaluate(self, *xi, gradients));
    for (int a = 0; a < 3; a++) step.x[a] = dg_dot(gradients[a], miss);
    const double height = self->draft->is_surface ? fabs(step.x[2]) : 0;
    if (self->draft->is_surface) step.x[2] = 0;
    const double length = dg_distance(step, (dg_position){0});
    *xi = dg_moved(*xi, 1 / DG_MAX(length, 1), step);
    if (length < last_step) return height == 0 || height <= dg_thickness_of(self->draft, self->element);
  }
  return false;
}

bool dg_locate(dg_locator *self, int64_t element, dg_position position, unsigned *faces) {
  take_up(self, element);
  dg_position xi;
  if (!invert(self, dg_moved(position, -1, self->origin), &xi)) return false;
  *faces = 0;
  for (int f = 0; f < dg_shapes[self->basis->shape].face_count; f++) {
    const double beyond = dg_dot(self->basis->face_normals[f], dg_moved(xi, -1, self->basis->face_centres[f]));
    if (!(beyond <= rounding)) return false;
    *faces |= (unsigned)(beyond > -on_face) << f;
  }
  return true;
}
