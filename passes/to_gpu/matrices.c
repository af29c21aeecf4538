// dg.apply and dg.rows, with a thread for each point of a pass's target (matrices/contraction.h).
#include "analysis/footprint.h"
#include "to_gpu/launch.h"
#include "to_gpu/skew.h"

// Written out in full, the rows of a dense matrix share their loads, and hold them in more registers than there are.
enum { LONGEST_UNROLLED = 8, LONGEST_UNROLLED_IF_DENSE = 4 };

typedef struct {
  launch *l;
  MlirOperation op;
  contraction plan;
  int first_component, components; // of those at hand
} matrix_sum;

static int all_components(const matrix_sum *self) { return components_of(ir_result(self->op, 0)); }

static matrix_sum part_from(matrix_sum whole, int first_component) {
  whole.first_component = first_component;
  whole.components = DG_MIN(all_components(&whole) - first_component, MOST_SUMS);
  return whole;
}

static matrix_sum open_sum(launch *l, MlirOperation op) { return (matrix_sum){l, op, plan_contraction(op, l->shape)}; }

static block_field buffer_of(const matrix_sum *self, int buffer) {
  launch *l = self->l;
  block_field field = buffer == IN_WORK
                          ? emit_scratch_field(l, scratch_reals(l->chain), self->plan.work_points, all_components(self))
                          : emit_block_field(l, ir_operand(self->op, buffer));
  field.first = emit_offset(l->e, field.first, self->first_component * field.component_stride);
  return field;
}

// Which line a thread's point is on, and which row of the matrix gives it.
typedef struct {
  MlirValue element, outer, inner, row;
} line_place;

typedef struct {
  MlirValue entries, line; // the row's first entry, in a table of [column][row]; the line's first point
  block_field source;
  int rows, inner, columns;
  MlirValue first_column; // if it is skewed
} row_reader;

static void add_column(launch *l, const row_reader *reader, MlirValue column, value_list sums) {
  emitter *e = l->e;
  if (reader->first_column.ptr) {
    column = emit_add(e, column, reader->first_column);
    column =
        emit_on_integers(e, "arith.minui", column, emit_add(e, column, emit_integer(e, -reader->columns))); // wraps
  }
  const MlirValue entry_address =
      emit_advance(e, reader->entries, column, (int64_t)reader->rows * e->machine.real_bytes);
  const MlirValue entry = emit_load_constant(e, e->real, entry_address, 0);
  const MlirValue point = emit_advance(e, reader->line, column, (int64_t)reader->inner * reader->source.point_stride);
  for (int c = 0; c < sums.count; c++)
    sums.items[c] = emit_multiply_add(e, entry, emit_component(l, reader->source, point, c), sums.items[c]);
}

static bool is_zero_column(dg_matrix matrix, int column) {
  for (int i = 0; i < matrix.rows; i++)
    if (dg_row(matrix, i)[column] != 0) return false;
  return true;
}

// Columns of zeros are left out, and then all threads must take the columns in one order.
static skew skew_for(const line_pass *pass, line_port port, int first_column, const row_reader *reader,
                     int real_bytes) {
  bool may_skew = is_shared_pointer(reader->line);
  for (int j = 0; j < port.length; j++) may_skew &= !is_zero_column(pass->matrix, first_column + j);
  return may_skew ? choose_skew(pass, port, real_bytes) : (skew){0, 1};
}

static value_list add_port(const matrix_sum *self, const line_pass *pass, line_port port, int first_column,
                           line_place at, value_list sums) {
  launch *l = self->l;
  emitter *e = l->e;
  const dg_matrix by_column = dg_transpose(&compiler_arena, pass->matrix);
  const MlirValue table =
      emit_constant_table(l, dg_row(by_column, first_column), (int64_t)port.length * by_column.columns);
  const MlirValue start = emit_scaled(e, at.outer, (int64_t)port.length * pass->inner);
  row_reader reader = {emit_advance(e, table, at.row, e->machine.real_bytes), .source = buffer_of(self, port.buffer),
                       by_column.columns, pass->inner, port.length};
  reader.line = emit_offset(e, emit_point_address(l, reader.source, (spot){at.element, emit_add(e, start, at.inner)}),
                            (int64_t)port.first * reader.source.point_stride);
  const skew by = skew_for(pass, port, first_column, &reader, e->machine.real_bytes);
  if (by.times)
    reader.first_column = emit_modulo(l, emit_divide(l, emit_scaled(e, at.outer, by.times), by.over), port.length);
  if (port.length > (pass->outer * pass->inner == 1 ? LONGEST_UNROLLED_IF_DENSE : LONGEST_UNROLLED)) {
    const MlirValue column = begin_loop(e, emit_integer(e, port.length), sums);
    sums = carried_values(e);
    limit_unrolling(e, 2);
    add_column(l, &reader, column, sums);
    return end_region(e, sums);
  }
  for (int j = 0; j < port.length; j++)
    if (!is_zero_column(pass->matrix, first_column + j)) add_column(l, &reader, emit_integer(e, j), sums);
  return sums;
}

// Targets of one length that follow each other, which a thread tells apart by arithmetic rather than by branching.
typedef struct {
  int first_point, first_row, length, count;
} target_run;

static value_list add_row(const matrix_sum *self, const line_pass *pass, target_run run, spot at, value_list sums) {
  launch *l = self->l;
  emitter *e = l->e;
  const int size = pass->outer * run.length * pass->inner;
  const MlirValue offset = emit_add(e, at.point, emit_integer(e, -run.first_point));
  const MlirValue in_port = run.count > 1 ? emit_modulo(l, offset, size) : offset,
                  line = emit_divide(l, in_port, pass->inner);
  MlirValue row = emit_add(e, emit_modulo(l, line, run.length), emit_integer(e, run.first_row));
  if (run.count > 1) row = emit_add(e, row, emit_scaled(e, emit_divide(l, offset, size), run.length));
  const line_place place = {at.element, emit_divide(l, line, run.length), emit_modulo(l, in_port, pass->inner), row};
  value_list own = {0};
  EACH (sum, sums) PUSH(own, *sum);
  int column = 0;
  EACH (port, pass->sources) {
    own = add_port(self, pass, *port, column, place, own);
    column += port->length;
  }
  return own;
}

static value_list add_pass(const matrix_sum *self, const line_pass *pass, spot at, value_list sums) {
  emitter *e = self->l->e;
  const int points = point_count(self->op, site_of(ir_result(self->op, 0)), self->l->shape),
            lines = pass->outer * pass->inner;
  for (int t = 0, row = 0; t < pass->targets.count;) {
    const line_port *first = &pass->targets.items[t];
    target_run run = {first->first, row, first->length};
    for (; t < pass->targets.count; t++, run.count++, row += run.length) {
      const line_port *next = &pass->targets.items[t];
      if (next->length != run.length || next->first != run.first_point + run.count * run.length * lines) break;
    }
    const int covered = run.count * run.length * lines;
    if (covered == points) return add_row(self, pass, run, at, sums);
    const MlirValue offset = emit_add(e, at.point, emit_integer(e, -run.first_point));
    begin_if(e, emit_compare(e, IS_BELOW, offset, emit_integer(e, covered)), ir_types_of(sums));
    begin_else(e, add_row(self, pass, run, at, sums));
    sums = end_region(e, sums);
  }
  return sums;
}

static value_list zeros(const matrix_sum *self) {
  value_list sums = {0};
  for (int c = 0; c < self->components; c++) PUSH(sums, emit_constant(self->l->e, 0));
  return sums;
}

static bool is_early(const line_pass *pass) { return pass->targets.items[0].buffer == IN_WORK; }

value_list emit_matrix_sum_at(launch *l, MlirOperation op, spot at, int first_component) {
  const matrix_sum self = part_from(open_sum(l, op), first_component);
  value_list sums = zeros(&self);
  EACH (pass, self.plan.passes)
    if (!is_early(pass) && pass->sources.count) sums = add_pass(&self, pass, at, sums);
  return sums;
}

// Different applies lay out the work space differently, so it counts as one piece.
static access work_access(launch *l, bool writes) {
  return (access){STORAGE_SCRATCH, scratch_reals(l->chain), INT64_MAX, writes};
}

access_list accesses_of_last_passes(launch *l, MlirOperation op) {
  access_list accesses = {0};
  if (plan_contraction(op, l->shape).work_points) PUSH(accesses, work_access(l, false));
  return accesses;
}

static void store_early_pass(matrix_sum part, const line_pass *pass, spot at) {
  emitter *e = part.l->e;
  const line_port target = pass->targets.items[0];
  const value_list sums = add_row(&part, pass, (target_run){0, 0, target.length, 1}, at, zeros(&part));
  const block_field work = buffer_of(&part, IN_WORK);
  const MlirValue address = emit_point_address(part.l, work, at);
  for (int c = 0; c < sums.count; c++)
    emit_store(e, sums.items[c], address, c * work.component_stride + (int64_t)target.first * e->machine.real_bytes);
}

void emit_early_passes(launch *l, MlirOperation apply) {
  const matrix_sum self = open_sum(l, apply);
  EACH (pass, self.plan.passes) {
    if (!is_early(pass)) continue;
    const line_port target = pass->targets.items[0], source = pass->sources.items[0];
    access_list accesses = {0};
    PUSH(accesses, work_access(l, true));
    if (source.buffer != IN_WORK) PUSH(accesses, access_to(ir_operand(apply, source.buffer), false, false));
    order_accesses(l, accesses);

    const spot at = begin_points(l, pass->outer * target.length * pass->inner, NOTHING);
    for (int first = 0; first < all_components(&self); first += MOST_SUMS)
      store_early_pass(part_from(self, first), pass, at);
    end_void_region(l->e);
  }
}
