// dg.apply, pass by pass (analysis/contraction.h). A small matrix is written out, with its entries as constants.
#include "to_openmp/apply.h"

#include "analysis/cost.h"
#include "analysis/face_slots.h"

// Lines are unrolled until a loop's body has about this many operations.
enum { OPERATIONS_PER_ITERATION = 200 };

typedef struct {
  MlirValue port;
  int64_t index; // in vectors
} line_point;

typedef struct {
  LIST(line_point) points; // [column], and then [row]
  MlirValue *loaded;
  int line;
} line_access;

static MlirValue load_point(term_emitter *self, const term *input) {
  const line_access *access = self->context;
  const line_point point = access->points.items[input->component];
  MlirValue *loaded = &access->loaded[input->component];
  if (!loaded->ptr) *loaded = emit_load_vector(self->e, point.port, point.index + access->line);
  return *loaded;
}

static void add_points(line_access *access, port_list ports, value_list pointers, emitter *e, MlirValue line,
                       int width) {
  for (int p = 0; p < ports.count; p++) {
    const MlirValue port = emit_advance(e, pointers.items[p], line, vector_bytes(&e->machine));
    for (int j = 0; j < ports.items[p].length; j++) PUSH(access->points, (line_point){port, (int64_t)j * width});
  }
}

// Mirrored rows share their two halves, so they are finished together.
static void emit_line(emitter *e, line_access *access, term_list rows, int columns) {
  term_emitter terms = {e, load_point, access};
  access->loaded = NEW(MlirValue, access->points.count);
  for (int k = 0; k < rows.count; k++) {
    const int row = k % 2 ? (int)rows.count - 1 - k / 2 : k / 2;
    const term *value = rows.items[row];
    const line_point point = access->points.items[columns + row];
    const bool is_unchanged = value->kind == TERM_INPUT && value->component == columns + row;
    if (!is_unchanged) emit_store_vector(e, emit_terms_of(&terms, value), point.port, point.index + access->line);
  }
}

static void emit_unrolled_lines(step *s, const line_group *lines) {
  emitter *e = s->e;
  const line_pass *pass = lines->pass;
  const term_list rows = line_terms(pass);
  const int64_t operations = cost_of_terms(rows).flops * 2 / 3 + pass->matrix.rows + pass->matrix.columns;
  int together = (int)DG_MAX(1, DG_MIN(lines->width, OPERATIONS_PER_ITERATION / operations));
  while (lines->width % together) together--;

  const MlirValue first_line = emit_scaled(e, begin_fixed_loop(e, lines->width / together), together);
  emit_prefetches(s, together * cost_of_terms(rows).issue);
  line_access access = {0};
  add_points(&access, pass->sources, lines->sources, e, first_line, lines->width);
  add_points(&access, pass->targets, lines->targets, e, first_line, lines->width);
  for (; access.line < together; access.line++) emit_line(e, &access, rows, pass->matrix.columns);
  end_plain_region(e);
}

typedef struct {
  value_list inputs;
  value_list results; // one, or a start for each face
  MlirValue work;
  int components, points_in_result;
} pack_buffers;

static value_list emit_ports(emitter *e, const pack_buffers *buffers, port_list ports, MlirValue outer, int width) {
  const int64_t unit = vector_bytes(&e->machine);
  value_list pointers = {0};
  EACH (port, ports) {
    const MlirValue buffer = port->buffer == IN_RESULT ? buffers->results.items[port->first / buffers->points_in_result]
                             : port->buffer == IN_WORK ? buffers->work
                                                       : buffers->inputs.items[port->buffer];
    const MlirValue lines = emit_advance(e, buffer, outer, unit * port->length * width);
    PUSH(pointers, emit_offset(e, lines, unit * port->first * buffers->components));
  }
  return pointers;
}

static void emit_pass(step *s, const pack_buffers *buffers, const line_pass *pass) {
  const int width = pass->inner * buffers->components;
  const int count = s->part == ONE_PLANE ? pass->outer / pass->planes : pass->outer;
  MlirValue outer = begin_fixed_loop(s->e, count);
  if (s->part == ONE_PLANE) outer = emit_add(s->e, outer, emit_scaled(s->e, s->plane, count));
  line_group lines = {pass, width, emit_ports(s->e, buffers, pass->sources, outer, width)};
  lines.targets = emit_ports(s->e, buffers, pass->targets, outer, width);
  (is_unrolled(pass) ? emit_unrolled_lines : emit_tiled_lines)(s, &lines);
  end_plain_region(s->e);
}

void emit_apply(step *s) {
  const contraction plan = plan_contraction(s->op, s->shape);
  const value_list operands = ir_operands(s->op);
  LIST(per_pack) inputs = {0};
  EACH (operand, operands) PUSH(inputs, emit_stored_value(s, *operand));
  const per_pack result = emit_stored_value(s, ir_result(s->op, 0));
  pack_buffers buffers = {.components = components_of(ir_result(s->op, 0))};
  buffers.work = emit_work_space(s, (int64_t)plan.work_points * buffers.components);

  const MlirValue pack = begin_packs(s, NOTHING);
  EACH (input, inputs) PUSH(buffers.inputs, emit_pack_entry(s, *input, pack));
  const int pieces = result.is_by_faces && dg_shape_is_tensor(s->shape) ? dg_shapes[s->shape].face_count : 1;
  buffers.points_in_result = point_count(s->op, site_of(ir_result(s->op, 0)), s->shape) / pieces;
  for (int face = 0; face < pieces; face++)
    PUSH(buffers.results, emit_start_for_face(s, result, emit_pack_entry(s, result, pack), emit_integer(s->e, face)));
  EACH (pass, plan.passes) {
    if (pieces > 1) *pass = cut_targets_at_faces(*pass, buffers.points_in_result);
    if (s->part == WHOLE_STEP || (s->part == ONE_PLANE) == (pass->planes > 0)) emit_pass(s, &buffers, pass);
  }
  end_plain_region(s->e);
}
