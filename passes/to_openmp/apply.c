// dg.apply, pass by pass (matrices/contraction.h). A small matrix is written out, with its entries as constants.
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
  bool is_streaming;
  table unheld; // as in term_emitter
  epilogue *finish;
  value_list first_points; // for `finish`: [row] of the first line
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

// With 16 registers, the entries that do not fit beside a line's values are better as operands in memory. Left to
// itself, LLVM spends an instruction on broadcasting each before every use.
static table unheld_constants(const target *machine, term_list rows, int held) {
  enum { PARTIAL_SUMS = 3 };
  const term_list order = terms_in_order(rows);
  table unheld = {0};
  int room = machine->registers - held - PARTIAL_SUMS;
  EACH (each, order)
    if (machine->registers <= 16 && (*each)->kind == TERM_CONSTANT && room-- <= 0)
      *TABLE_SLOT(&unheld, *each) = (void *)*each;
  return unheld;
}

static void emit_line(emitter *e, line_access *access, const line_formula *line, int columns) {
  const term_list rows = line->rows;
  term_emitter terms = {e, load_point, access, .unheld = access->unheld};
  access->loaded = NEW(MlirValue, access->points.count);
  EACH (sum, line->partial_sums) emit_terms_of(&terms, *sum);
  for (int k = 0; k < rows.count; k++) {
    const int row = line->order.items[k];
    const term *value = rows.items[row];
    const line_point point = access->points.items[columns + row];
    const bool is_unchanged = value->kind == TERM_INPUT && value->component == columns + row;
    if (access->finish) {
      emit_epilogue(access->finish, access->first_points.items[row], access->line, emit_terms_of(&terms, value));
      continue;
    }
    if (is_unchanged) continue;
    const MlirOperation store =
        emit_store_vector(e, emit_terms_of(&terms, value), point.port, point.index + access->line);
    if (access->is_streaming) ir_set(store, "nontemporal", ir_flag(true));
  }
}

static value_list points_of_rows(emitter *e, const line_group *lines, MlirValue inner) {
  const line_pass *pass = lines->pass;
  value_list points = {0};
  EACH (port, pass->targets) {
    const MlirValue first = emit_add(e, inner, emit_scaled(e, lines->outer, (int64_t)port->length * pass->inner));
    for (int j = 0; j < port->length; j++)
      PUSH(points, emit_add(e, first, emit_integer(e, port->first + j * pass->inner)));
  }
  return points;
}

static void emit_unrolled_lines(step *s, const line_group *lines) {
  emitter *e = s->e;
  const line_pass *pass = lines->pass;
  line_formula line = formula_of_line(pass);
  const term_list rows = line.rows;
  // Either the inputs or the sums stay in registers: whichever are fewer, unless both would spill much.
  const bool by_columns = pass->matrix.rows < DG_MIN(pass->matrix.columns, e->machine.registers + 2);
  if (!by_columns) line.partial_sums.count = 0;
  const int64_t operations = cost_of_terms(rows).flops * 2 / 3 + pass->matrix.rows + pass->matrix.columns;
  const int least = lines->finish ? components_of(ir_result(s->op, 0)) : 1; // an epilogue takes whole points
  int together = (int)DG_MAX(least, DG_MIN(lines->width, OPERATIONS_PER_ITERATION / operations));
  while (lines->width % together || together % least) together--;

  const MlirValue turn = begin_fixed_loop(e, lines->width / together), first_line = emit_scaled(e, turn, together);
  emit_prefetches(s, together * cost_of_terms(rows).issue);
  line_access access = {.finish = lines->finish};
  if (lines->finish) access.first_points = points_of_rows(e, lines, emit_scaled(e, turn, together / least));
  access.is_streaming = s->is_streaming && step_is_streamed(s->op) && pass->targets.items[0].buffer == IN_RESULT;
  access.unheld = unheld_constants(&e->machine, rows, by_columns ? pass->matrix.rows : pass->matrix.columns);
  add_points(&access, pass->sources, lines->sources, e, first_line, lines->width);
  add_points(&access, pass->targets, lines->targets, e, first_line, lines->width);
  for (; access.line < together; access.line++) emit_line(e, &access, &line, pass->matrix.columns);
  end_void_region(e);
}

// A field in the current pack. If its faces are not kept together, each has a start of its own.
typedef struct {
  value_list starts;
  int points; // that each start serves
} buffer;

typedef struct {
  LIST(buffer) inputs;
  buffer result;
  MlirValue work;
  int components;
  const line_pass *last_pass;
  epilogue *finish; // of that pass, or NULL
} pack_buffers;

static buffer open_buffer(step *s, MlirValue field, MlirValue pack) {
  emitter *e = s->e;
  const per_pack stored =
      mlirValueEqual(field, ir_result(s->op, 0)) ? emit_stored_result(s, field) : emit_stored_value(s, field);
  const MlirValue entry = emit_pack_entry(s, stored, pack);
  const bool has_gaps = leaves_own_faces(field, s->shape);
  const bool is_apart = has_gaps || (stored.is_by_faces && dg_shape_is_tensor(s->shape));
  const int pieces = is_apart ? dg_shapes[s->shape].face_count : 1;
  buffer opened = {.points = point_count(s->op, site_of(field), s->shape) / pieces};
  for (int face = 0; face < pieces; face++)
    PUSH(opened.starts, emit_start_for_face(s, stored, entry, emit_integer(e, face)));
  if (!has_gaps) return opened;

  const MlirValue flags = emit_face_flags(s, pack);
  s->reach = DG_OWNED_FACES;
  const MlirValue own = emit_pack_entry(s, emit_stored_value(s, mirrored_field_of(field)), pack);
  s->reach = DG_ALL_FACES;
  for (int face = 0; face < pieces; face++)
    opened.starts.items[face] =
        emit_choice(e, emit_face_flag(e, flags, emit_integer(e, face), DG_MIRRORED_BITS), entry, own);
  return opened;
}

static void cut_ports(const pack_buffers *buffers, line_pass *pass) {
  for (int i = 0; i < buffers->inputs.count; i++)
    if (buffers->inputs.items[i].starts.count > 1)
      pass->sources = cut_at_faces(pass, pass->sources, i, buffers->inputs.items[i].points);
  if (buffers->result.starts.count > 1)
    pass->targets = cut_at_faces(pass, pass->targets, IN_RESULT, buffers->result.points);
}

static MlirValue start_for(const pack_buffers *buffers, const line_port *port) {
  if (port->buffer == IN_WORK) return buffers->work;
  const buffer *field = port->buffer == IN_RESULT ? &buffers->result : &buffers->inputs.items[port->buffer];
  return field->starts.items[port->first / field->points];
}

static value_list emit_ports(emitter *e, const pack_buffers *buffers, port_list ports, MlirValue outer, int width) {
  const int64_t unit = vector_bytes(&e->machine);
  value_list pointers = {0};
  EACH (port, ports) {
    const MlirValue lines = emit_advance(e, start_for(buffers, port), outer, unit * port->length * width);
    PUSH(pointers, emit_offset(e, lines, unit * port->first * buffers->components));
  }
  return pointers;
}

// One of `count` equal parts of the outer index. If a pass hands its part straight to the next, in the work space,
// every part goes through the same stretch of it.
typedef struct {
  MlirValue index;
  int count;
  bool reuses_source, reuses_target;
} slab;

static void emit_pass(step *s, const pack_buffers *buffers, const line_pass *pass, slab part) {
  const int width = pass->inner * buffers->components, count = pass->outer / part.count;
  const MlirValue in_slab = begin_fixed_loop(s->e, count);
  const MlirValue outer = part.index.ptr ? emit_add(s->e, in_slab, emit_scaled(s->e, part.index, count)) : in_slab;
  line_group lines = {pass, width,
                      emit_ports(s->e, buffers, pass->sources, part.reuses_source ? in_slab : outer, width)};
  lines.targets = emit_ports(s->e, buffers, pass->targets, part.reuses_target ? in_slab : outer, width);
  lines.outer = outer;
  lines.finish = pass == buffers->last_pass ? buffers->finish : NULL;
  (is_unrolled(pass) ? emit_unrolled_lines : emit_tiled_lines)(s, &lines);
  end_void_region(s->e);
}

// Into how many slabs two passes can be cut, if the second alone reads what the first writes and that is large enough
// to crowd the first cache; otherwise 1.
static int slabs_between(const step *s, const pack_buffers *buffers, const line_pass *first, const line_pass *second) {
  const line_port written = first->targets.items[0], read = second->sources.items[0];
  const int64_t bytes =
      (int64_t)first->outer * written.length * first->inner * buffers->components * vector_bytes(&s->e->machine);
  const int fewer = DG_MIN(first->outer, second->outer), more = DG_MAX(first->outer, second->outer);
  const bool hands_on = first->targets.count == 1 && written.buffer == IN_WORK && second->sources.count == 1 &&
                        read.buffer == IN_WORK && read.first == written.first;
  return hands_on && more % fewer == 0 && 12 * bytes > s->e->machine.l1_bytes ? fewer : 1;
}

static void emit_passes(step *s, const pack_buffers *buffers, const line_pass *pass, const line_pass *end) {
  for (; pass < end; pass++) {
    if (s->part != WHOLE_STEP && (s->part == ONE_PLANE) != (pass->planes > 0)) continue;
    const int slabs = pass + 1 < end ? slabs_between(s, buffers, pass, pass + 1) : 1;
    if (slabs == 1) {
      emit_pass(s, buffers, pass, s->part == ONE_PLANE ? (slab){s->plane, pass->planes} : (slab){.count = 1});
      continue;
    }
    const MlirValue index = begin_fixed_loop(s->e, slabs);
    emit_pass(s, buffers, pass, (slab){index, slabs, .reuses_target = true});
    emit_pass(s, buffers, ++pass, (slab){index, slabs, .reuses_source = true});
    end_void_region(s->e);
  }
}

void emit_apply(step *s) {
  const contraction plan = plan_contraction(s->op, s->shape);
  const value_list operands = ir_operands(s->op);
  pack_buffers buffers = {.components = components_of(ir_result(s->op, 0))};
  buffers.work = emit_work_space(s, (int64_t)plan.work_points * buffers.components);
  buffers.last_pass = &plan.passes.items[plan.passes.count - 1];
  buffers.finish = open_epilogue(s);

  const MlirValue pack = begin_packs(s, NOTHING);
  if (buffers.finish) enter_epilogue(buffers.finish, pack);
  EACH (operand, operands) PUSH(buffers.inputs, open_buffer(s, *operand, pack));
  buffers.result = open_buffer(s, ir_result(s->op, 0), pack);
  EACH (pass, plan.passes) cut_ports(&buffers, pass);
  emit_passes(s, &buffers, plan.passes.items, plan.passes.items + plan.passes.count);
  end_void_region(s->e);
}
