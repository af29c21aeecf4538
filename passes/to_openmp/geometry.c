// dg.geometry. Whatever form a pack's geometry is kept in (dg_geometry_form), a map reads it through a pointer and a
// stride, so one body serves them all. The multilinear form is first worked out for a face or plane, into work space.
#include "to_openmp/inputs.h"

typedef struct {
  MlirValue of[3];
} triple;

typedef struct {
  step *s;
  const map_input *input;
  MlirValue coefficients, nodes; // the reference coordinates along one axis
  int dim, side;
} recomputation;

static triple load_triple(const recomputation *r, int index) {
  triple t = {0};
  for (int d = 0; d < r->dim; d++) t.of[d] = emit_load_vector(r->s->e, r->coefficients, index * r->dim + d);
  return t;
}

static MlirValue node(const recomputation *r, MlirValue index) {
  emitter *e = r->s->e;
  return emit_load_splat(e, emit_advance(e, r->nodes, index, e->machine.real_bytes), 0);
}

// a + x b
static triple line_at(const recomputation *r, triple a, MlirValue x, triple b) {
  for (int d = 0; d < r->dim; d++) a.of[d] = emit_multiply_add(r->s->e, x, b.of[d], a.of[d]);
  return a;
}

static MlirValue dot(const recomputation *r, triple a, triple b) {
  MlirValue sum = emit_binary(r->s->e, TERM_MUL, a.of[0], b.of[0]);
  for (int d = 1; d < r->dim; d++) sum = emit_multiply_add(r->s->e, a.of[d], b.of[d], sum);
  return sum;
}

static triple cofactor_row(const recomputation *r, const triple *tangents, int axis) {
  emitter *e = r->s->e;
  triple row = {0};
  if (r->dim == 2) {
    const triple other = tangents[1 - axis];
    row.of[axis] = other.of[1 - axis];
    row.of[1 - axis] = emit_term(e, &(term){TERM_NEG}, &other.of[axis]);
    return row;
  }
  const triple a = tangents[(axis + 1) % 3], b = tangents[(axis + 2) % 3];
  for (int d = 0; d < 3; d++)
    row.of[d] = emit_binary(e, TERM_SUB, emit_binary(e, TERM_MUL, a.of[(d + 1) % 3], b.of[(d + 2) % 3]),
                            emit_binary(e, TERM_MUL, a.of[(d + 2) % 3], b.of[(d + 1) % 3]));
  return row;
}

static MlirValue record_at(const recomputation *r, MlirValue i, MlirValue j) {
  emitter *e = r->s->e;
  const int64_t bytes = (int64_t)components_of(r->input->field) * vector_bytes(&e->machine);
  return emit_advance(e, emit_advance(e, r->input->work, j, bytes * r->side), i, bytes);
}

// What is not stored is never computed, either.
static void put(const recomputation *r, MlirValue record, int component, MlirValue value) {
  if (r->input->is_used[component]) emit_store_vector(r->s->e, value, record, component);
}

// The coefficient of monomial m, of those in the first two axes, on the plane at height z.
static triple in_plane(const recomputation *r, int m, MlirValue z) {
  return r->dim == 2 ? load_triple(r, m - 1) : line_at(r, load_triple(r, m - 1), z, load_triple(r, (m | 4) - 1));
}

static void recompute_plane(const recomputation *r, MlirValue plane) {
  emitter *e = r->s->e;
  const MlirValue z = r->dim == 3 ? node(r, plane) : plane;
  const triple along_x = in_plane(r, 1, z), along_y = in_plane(r, 2, z), twist = in_plane(r, 3, z);
  const MlirValue j = begin_fixed_loop(e, r->side), y = node(r, j);
  triple tangents[3] = {line_at(r, along_x, y, twist)}, rise = {0}, tilt = {0};
  if (r->dim == 3)
    rise = line_at(r, load_triple(r, 3), y, load_triple(r, 5)),
    tilt = line_at(r, load_triple(r, 4), y, load_triple(r, 6));

  const MlirValue i = begin_fixed_loop(e, r->side), x = node(r, i), record = record_at(r, i, j);
  tangents[1] = line_at(r, along_y, x, twist);
  if (r->dim == 3) tangents[2] = line_at(r, rise, x, tilt);
  for (int a = 0; a < r->dim; a++) {
    const triple row = cofactor_row(r, tangents, a);
    for (int b = 0; b < r->dim; b++) put(r, record, a * r->dim + b, row.of[b]);
    if (a == 0)
      put(r, record, r->dim * r->dim, emit_binary(e, TERM_DIV, emit_constant(e, 1), dot(r, tangents[0], row)));
  }
  end_plain_region(e);
  end_plain_region(e);
}

static void recompute_face(recomputation *r, MlirValue face) {
  emitter *e = r->s->e;
  r->coefficients = emit_advance(e, r->coefficients, face, 9 * (int64_t)vector_bytes(&e->machine));
  const triple slope = load_triple(r, 1);
  const MlirValue j = begin_fixed_loop(e, r->side);
  const triple row = line_at(r, load_triple(r, 0), node(r, j), load_triple(r, 2));
  const MlirValue i = begin_fixed_loop(e, r->side), record = record_at(r, i, j);
  const triple normal = line_at(r, row, node(r, i), slope);
  const MlirValue square = dot(r, normal, normal), area = emit_term(e, &(term){TERM_SQRT}, &square);
  const MlirValue inverse = emit_binary(e, TERM_DIV, emit_constant(e, 1), area);
  for (int d = 0; d < 3; d++) put(r, record, d, emit_binary(e, TERM_MUL, normal.of[d], inverse));
  put(r, record, 3, area);
  end_plain_region(e);
  end_plain_region(e);
}

static void recompute(step *s, const map_input *input, const point_group *group, MlirValue coefficients) {
  const site where = site_of(input->field);
  const dg_matrix nodes = find_space(s->op, where.space)->references[s->shape]->factors[0].volume.points;
  recomputation r = {
      s, input, coefficients, emit_real_table(s->e, nodes.entries, nodes.rows), dg_shapes[s->shape].dim, nodes.rows};
  if (where.faces)
    recompute_face(&r, group->index);
  else
    recompute_plane(&r, group->index);
}

static bool may_be_multilinear(const step *s, const map_input *input) {
  if (geometry_kind_of(input->view) != GEOMETRY_METRIC || geometry_is_stored(input->view)) return false;
  return s->shape == DG_HEX || (s->shape == DG_QUAD && !site_of(input->field).faces);
}

static MlirValue emit_select(emitter *e, MlirValue condition, MlirValue a, MlirValue b) {
  return emit(e, "arith.select", VALUES(condition, a, b), mlirValueGetType(a));
}

void enter_geometry_group(step *s, map_input *input, const point_group *group) {
  emitter *e = s->e;
  const bool is_per_item = !find_space(s->op, site_of(input->field).space)->nodal;
  const int64_t record = (int64_t)components_of(input->field) * vector_bytes(&e->machine),
                stride = is_per_item ? 0 : record;
  const MlirValue values = emit_load_pointer(e, input->table_entry, offsetof(dg_pack_geometry, values));
  const MlirValue form = emit_load_int32(e, input->table_entry, offsetof(dg_pack_geometry, form));
  const MlirValue is_constant = emit_compare(e, IS_EQUAL, form, emit_integer(e, DG_CONSTANT));
  input->point_stride = emit_select(e, is_constant, emit_integer(e, 0), emit_integer(e, stride));
  input->in_group =
      emit_select(e, is_constant, emit_advance(e, values, group->index, site_of(input->field).faces ? record : 0),
                  emit_advance(e, values, group->first_point, stride));
  if (!may_be_multilinear(s, input)) return;
  begin_if(e, emit_compare(e, IS_EQUAL, form, emit_integer(e, DG_MULTILINEAR)), TYPES(pointer_type()));
  recompute(s, input, group, values);
  begin_else(e, VALUES(input->work));
  input->in_group = end_region(e, VALUES(input->in_group)).items[0];
}
