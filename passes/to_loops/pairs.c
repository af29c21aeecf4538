// A dg.pairs, axis by axis and line by line. A line adds each of its pairs' fluxes to both points, so no other line of
// that axis touches them. If the metric varies over an element, a loop over its points first copies it to work space.
#include "pairs.h"
#include "element/operators.h"
#include "term_cost.h"
#include "to_loops/writer.h"

// The weights and directions of a line (DgPairOps.td) -----------------------------------------------------------------

typedef struct {
  dg_matrix weights;    // [i][j]: of the flux that i receives from j
  dg_matrix directions; // [i][k]: between adjacent points i and i + 1, the share of S_k / 2 in n
} line_rule;

static line_rule rule_of_line(const space_info *space, pair_kind kind) {
  dg_arena *arena = &compiler_arena;
  const dg_reference *line = dg_reference_create(arena, DG_LINE, &space->recipe);
  const dg_matrix derivative = dg_operator_dense(arena, dg_derivative(arena, line, 0));
  if (kind == ALL_PAIRS) return (line_rule){dg_scaled(arena, 2, derivative)};
  const double *w = dg_operator_dense(arena, dg_weights(arena, line, false)).entries;
  const int points = derivative.rows;
  const line_rule rule = {dg_zeros(arena, points, points), dg_zeros(arena, points, points)};
  for (int i = 0; i < points; i++)
    for (int k = 0; k < points; k++) {
      dg_row(rule.weights, i)[k] = 1 / w[i];
      dg_row(rule.directions, i)[k] =
          (i ? dg_row(rule.directions, i - 1)[k] : 2 * !k) + 2 * w[i] * dg_row(derivative, i)[k];
    }
  return rule;
}

// One pair ------------------------------------------------------------------------------------------------------------

typedef struct {
  writer *w;
  formula terms;
  pairs op;
  term_list fluxes;  // the op's, or simpler ones
  term_emitter plan; // for those, with no values yet
  line_rule rule;
  MlirValue result, halves;          // the second is work space for S / 2
  int points, axes, dim, components; // `dim` counts the entries of a direction

  int axis, stride;
  subscript start;      // of the line
  value_list direction; // of the pair in hand
  bool is_affine;
  subscript ends[2]; // the pair's places along the line
  table loaded;      // a thread's, for the pair in hand
} line_loop;

static real_ref on_line(const line_loop *self, MlirValue field, subscript along, int component) {
  return (real_ref){field_for(self->w, field), plus_scaled(self->w->e, self->start, along, self->stride),
                    .component.offset = component};
}

static MlirValue load_on_line(const line_loop *self, MlirValue field, subscript along, int component) {
  return build_load(&self->w->e->at, on_line(self, field, along, component));
}

static MlirValue load_of_item(const line_loop *self, MlirValue field, int component) {
  return build_load(&self->w->e->at, (real_ref){field_for(self->w, field), .component.offset = component});
}

static MlirValue emit_entry(const line_loop *self, dg_matrix matrix, subscript row, subscript column) {
  emitter *e = self->w->e;
  const subscript at = plus_scaled(e, column, row, matrix.columns);
  if (!at.variable.ptr) return emit_constant(e, matrix.entries[at.offset]);
  const MlirValue table = build_real_table(&e->at, matrix.entries, (int64_t)matrix.rows * matrix.columns, false);
  return build_entry(&e->at, table, at.variable, at.offset);
}

static MlirValue emit_varying_direction(const line_loop *self, int d) {
  emitter *e = self->w->e;
  const int component = self->axis * self->dim + d;
  if (self->op.kind == ALL_PAIRS) {
    const MlirValue first = load_on_line(self, self->halves, self->ends[0], component);
    return emit_binary(e, TERM_ADD, first, load_on_line(self, self->halves, self->ends[1], component));
  }
  MlirValue sum = {0};
  for (subscript k = {0}; k.offset < self->points; k.offset++) {
    const MlirValue share = emit_entry(self, self->rule.directions, self->ends[0], k),
                    half = load_on_line(self, self->halves, k, component);
    sum = sum.ptr ? emit_multiply_add(e, share, half, sum) : emit_binary(e, TERM_MUL, share, half);
  }
  return sum;
}

// A processor loads a value again for each use, and a thread keeps it.
static MlirValue load_variable(term_emitter *terms, const term *t) {
  line_loop *self = terms->context;
  const pair_role role = role_of_variable(t);
  const int component = component_of_variable(t);
  if (role == OF_DIRECTION) return self->direction.items[component];
  if (TABLE_FIND(&self->loaded, t)) return (MlirValue){TABLE_FIND(&self->loaded, t)};
  const MlirValue value = role == OF_ITEM
                              ? load_of_item(self, self->op.given, component)
                              : load_on_line(self, self->op.states, self->ends[role == OF_SECOND], component);
  if (is_on_device(terms->e)) *TABLE_SLOT(&self->loaded, t) = (void *)value.ptr;
  return value;
}

// A sum that is null has no terms yet.
static void add_pair(line_loop *self, subscript first, subscript second, MlirValue *first_sums,
                     MlirValue *second_sums) {
  emitter *e = self->w->e;
  self->ends[0] = first, self->ends[1] = second;
  self->loaded = (table){0};
  for (int d = 0; !self->is_affine && d < self->dim; d++) self->direction.items[d] = emit_varying_direction(self, d);
  const MlirValue weights[] = {emit_entry(self, self->rule.weights, first, second),
                               emit_entry(self, self->rule.weights, second, first)};
  term_emitter terms = self->plan;
  for (int c = 0; c < self->components; c++)
    for (int end = 0; end < 2; end++) {
      MlirValue *sum = &(end ? second_sums : first_sums)[c];
      const term *flux = self->fluxes.items[end * self->components + c];
      if (is_constant(flux, 0)) continue;
      const MlirValue value = emit_terms_of(&terms, flux);
      *sum = sum->ptr ? emit_multiply_add(e, weights[end], value, *sum) : emit_binary(e, TERM_MUL, weights[end], value);
    }
}

// One line ------------------------------------------------------------------------------------------------------------

static value_list no_sums(const line_loop *self) {
  return (value_list){NEW(MlirValue, self->components), self->components};
}

static value_list load_sums(const line_loop *self, subscript along) {
  const value_list sums = no_sums(self);
  for (int c = 0; c < sums.count; c++) sums.items[c] = load_on_line(self, self->result, along, c);
  return sums;
}

static void store_sums(const line_loop *self, subscript along, value_list sums) {
  emitter *e = self->w->e;
  for (int c = 0; c < sums.count; c++)
    build_store(&e->at, sums.items[c].ptr ? sums.items[c] : emit_constant(e, 0), on_line(self, self->result, along, c),
                false);
}

static void pace_pairs(const line_loop *self, int count) {
  if (!self->op.guard.ptr) emit_pace(self->w->e, count * (cost_of_terms(self->op.fluxes).issue + 2 * self->components));
}

// Written out, a line keeps its sums in registers. That is for processors, and while the code stays short.
static bool is_written_out(const line_loop *self, MlirOperation step) {
  enum { MOST_TERMS = 1200 };
  return !is_on_device(self->w->e) && !self->op.guard.ptr &&
         pairs_on_line(step) * terms_in_order(self->op.fluxes).count <= MOST_TERMS;
}

static void write_out_line(line_loop *self) {
  value_list *sums = NEW(value_list, self->points);
  for (subscript i = {0}; i.offset < self->points; i.offset++) {
    const int64_t end = self->op.kind == ALL_PAIRS ? self->points : DG_MIN(i.offset + 2, self->points);
    if (i.offset + 1 < end) pace_pairs(self, (int)(end - i.offset - 1));
    for (subscript j = i; j.offset < end; j.offset++) {
      if (!sums[j.offset].count) sums[j.offset] = self->axis ? load_sums(self, j) : no_sums(self);
      if (j.offset > i.offset) add_pair(self, i, j, sums[i.offset].items, sums[j.offset].items);
    }
    store_sums(self, i, sums[i.offset]);
  }
}

static void loop_over_line(line_loop *self) {
  emitter *e = self->w->e;
  const MlirValue one = emit_integer(e, 1);
  const subscript i = {begin_fixed_loop(e, self->points - 1)};
  limit_unrolling(e, 1);
  const MlirValue next = emit_add(e, i.variable, one),
                  end = self->op.kind == ALL_PAIRS ? emit_integer(e, self->points) : emit_add(e, next, one);
  const subscript j = {begin_strided_loop(e, next, end, one, load_sums(self, i))};
  limit_unrolling(e, 1);
  pace_pairs(self, 1);
  const value_list first_sums = carried_values(e), second_sums = load_sums(self, j);
  add_pair(self, i, j, first_sums.items, second_sums.items);
  store_sums(self, j, second_sums);
  store_sums(self, i, end_region(e, first_sums));
  end_void_region(e);
}

static void clear_line(const line_loop *self) {
  store_sums(self, (subscript){begin_fixed_loop(self->w->e, self->points)}, no_sums(self));
  end_void_region(self->w->e);
}

// The loops -----------------------------------------------------------------------------------------------------------

static void begin_guard(const line_loop *self) {
  if (self->op.guard.ptr) begin_if_flagged(self->w->e, load_of_item(self, self->op.guard, 0));
}

static void end_guard(const line_loop *self) {
  if (self->op.guard.ptr) end_void_region(self->w->e);
}

static void copy_metric(line_loop *self, int count) {
  emitter *e = self->w->e;
  const subscript point = {begin_forall(e, (forall_range){count, site_of(self->result)})};
  begin_guard(self);
  begin_if(e, build_whether_constant(&e->at, self->op.metric), NO_TYPES);
  begin_else(e, NOTHING);
  for (subscript c = {0}; c.offset < (int64_t)self->axes * self->dim; c.offset++) {
    const MlirValue whole = build_load(&e->at, (real_ref){self->op.metric, point, c});
    build_store(&e->at, emit_binary(e, TERM_MUL, emit_constant(e, 0.5), whole), (real_ref){self->halves, point, c},
                false);
  }
  end_void_region(e);
  end_guard(self);
  end_forall(e);
}

static void use_fluxes(line_loop *self, term_list fluxes) {
  self->fluxes = fluxes;
  self->plan = (term_emitter){self->w->e, load_variable, self};
  plan_terms(&self->plan, &self->terms, fluxes, terms_in_order(fluxes));
}

static const term *along_axis(void *context, const term *old, const term *rebuilt) {
  line_loop *self = context;
  const term *zero = term_constant(&self->terms, 0);
  if (old->kind == TERM_INPUT)
    return role_of_variable(old) == OF_DIRECTION && component_of_variable(old) != self->axis ? zero : old;
  if (rebuilt->kind == TERM_MUL && is_constant(rebuilt->operands[0], 0)) return zero;
  return is_sum(rebuilt) ? term_binary(&self->terms, rebuilt->kind, rebuilt->operands[0], rebuilt->operands[1])
                         : rebuilt;
}

// In a box the direction is along the axis, which spares the products with its other components.
static void write_out_affine_line(line_loop *self) {
  emitter *e = self->w->e;
  const term_list in_box = rewrite_terms(&self->terms, self->op.fluxes, along_axis, self);
  if (cost_of_terms(in_box).issue > 0.95 * cost_of_terms(self->op.fluxes).issue) {
    write_out_line(self);
    return;
  }
  MlirValue skew = emit_constant(e, 0);
  for (int d = 0; d < self->dim; d++)
    if (d != self->axis)
      skew = emit_binary(e, TERM_ADD, skew, emit_term(e, &(term){TERM_ABS}, &self->direction.items[d]));
  begin_if_flagged(e, skew);
  write_out_line(self);
  begin_else(e, NOTHING);
  use_fluxes(self, in_box);
  write_out_line(self);
  use_fluxes(self, self->op.fluxes);
  end_void_region(e);
}

static void write_axis(line_loop *self, bool writes_out, int lines) {
  emitter *e = self->w->e;
  const MlirValue line = begin_forall(e, (forall_range){lines});
  const subscript below = {emit_modulo(e, line, self->stride)}, above = {emit_divide(e, line, self->stride)};
  self->start = plus_scaled(e, below, above, (int64_t)self->stride * self->points);
  if (self->axis == 0 && !writes_out) clear_line(self);
  begin_guard(self);
  begin_if(e, build_whether_constant(&e->at, self->op.metric), NO_TYPES);
  for (int d = 0; d < self->dim; d++)
    self->direction.items[d] = load_of_item(self, self->op.metric, self->axis * self->dim + d);
  self->is_affine = true;
  (writes_out ? write_out_affine_line : loop_over_line)(self);
  begin_else(e, NOTHING);
  self->is_affine = false;
  (writes_out ? write_out_line : loop_over_line)(self);
  end_void_region(e);
  end_guard(self);
  end_forall(e);
}

void write_pairs(writer *w, MlirOperation step) {
  line_loop self = {w, .result = ir_result(step, 0), .points = points_on_line(step), .stride = 1};
  const space_info *space = space_of(step, self.result);
  const int count = self.points * lines_along_axis(step);
  self.op = read_pairs(&self.terms, step);
  use_fluxes(&self, self.op.fluxes);
  self.rule = rule_of_line(space, self.op.kind);
  self.axes = space->element_dim, self.dim = space->coordinate_dim;
  self.components = components_of(self.result);
  self.direction = (value_list){NEW(MlirValue, self.dim), self.dim};
  self.halves = emit_work_buffer(w, count, self.axes * self.dim);
  copy_metric(&self, count);
  for (; self.axis < self.axes; self.axis++, self.stride *= self.points)
    write_axis(&self, is_written_out(&self, step), lines_along_axis(step));
}
