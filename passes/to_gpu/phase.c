// A phase: one loop over points, in which a thread does each step for its own.
#include "analysis/pressure.h"
#include "to_gpu/launch.h"

typedef struct {
  launch *l;
  spot at;
  site where;
  table in_registers; // field -> value_list
  table loaded;       // by the current body: input term -> value
} phase;

static void keep(phase *self, MlirValue field, value_list components) {
  value_list *kept = NEW(value_list, 1);
  *kept = components;
  *TABLE_SLOT(&self->in_registers, field) = kept;
}

static void evaluate_view(phase *self, MlirValue field) {
  const MlirOperation view = ir_definer(field);
  const op_kind kind = kind_of(view);
  if (!is_view(kind) || TABLE_FIND(&self->in_registers, field)) return;
  keep(self, field,
       (kind == OP_GEOMETRY ? emit_geometry_at
        : kind == OP_ROWS   ? emit_matrix_sum_at
                            : emit_neighbor_at)(self->l, view, self->at));
}

static MlirValue load_input(term_emitter *terms, const term *input) {
  phase *self = terms->context;
  launch *l = self->l;
  const value_list *kept = TABLE_FIND(&self->in_registers, input->field);
  if (kept) return kept->items[input->component];
  if (!site_of(input->field).space)
    return emit_from_double(l->e, launch_argument(l, DG_PASS_UNIFORM, uniform_index(input->field) + input->component));
  MlirValue value = {TABLE_FIND(&self->loaded, input)};
  if (value.ptr) return value;
  const block_field field = emit_block_field(l, input->field);
  const spot at = {self->at.element,
                   same_site(site_of(input->field), self->where) ? self->at.point : emit_integer(l->e, 0)};
  value = emit_component(l, field, emit_point_address(l, field, at), input->component);
  *TABLE_SLOT(&self->loaded, input) = (void *)value.ptr;
  return value;
}

static bool is_same_place(MlirValue a, MlirValue b) {
  return storage_of(a).kind == storage_of(b).kind && storage_of(a).index == storage_of(b).index;
}

static void store_component(phase *self, MlirValue result, int component, MlirValue value) {
  if (storage_of(result).kind == STORAGE_REGISTER) return;
  const block_field field = emit_block_field(self->l, result);
  emit_store(self->l->e, value, emit_point_address(self->l, field, self->at), component * field.component_stride);
}

// Stores each result as soon as it is known, having first read whatever input lives in its place.
static value_list emit_body(phase *self, MlirOperation map, output_list outputs) {
  term_emitter terms = {self->l->e, load_input, self};
  const term_list roots = roots_in_emission_order(outputs), order = terms_in_order(roots);
  term_list inputs = {0};
  EACH (each, order)
    if ((*each)->kind == TERM_INPUT && !is_view(kind_of(ir_definer((*each)->field)))) PUSH(inputs, *each);
  self->loaded = (table){0};
  for (int c = 0, done = 0; done < roots.count; c++)
    for (int r = 0; r < outputs.count; r++) {
      if (c >= outputs.items[r].count) continue;
      const MlirValue result = ir_result(map, r), value = emit_terms_of(&terms, roots.items[done++]);
      EACH (input, inputs)
        if ((*input)->component == c && is_same_place((*input)->field, result)) load_input(&terms, *input);
      store_component(self, result, c, value);
    }
  value_list values = {0};
  EACH (output, outputs)
    EACH (root, *output) PUSH(values, emit_terms_of(&terms, *root));
  return values;
}

static value_list emit_map(phase *self, MlirOperation map) {
  emitter *e = self->l->e;
  const value_list operands = ir_operands(map);
  EACH (operand, operands) evaluate_view(self, *operand);
  formula terms = {0};
  const output_list outputs = read_map(&terms, map, NULL), interior = read_map_interior(&terms, map);
  if (!interior.count) return emit_body(self, map, outputs);
  type_list reals = {0};
  EACH (output, outputs)
    for (int c = 0; c < output->count; c++) PUSH(reals, e->real);
  begin_if(e, emit_is_on_boundary(self->l, map, self->at), reals);
  begin_else(e, emit_body(self, map, outputs));
  return end_region(e, emit_body(self, map, interior));
}

static void emit_step(phase *self, MlirOperation step) {
  self->l->e->at.location = mlirOperationGetLocation(step);
  value_list values = kind_of(step) == OP_MAP ? emit_map(self, step) : emit_matrix_sum_at(self->l, step, self->at);
  for (int c = 0; kind_of(step) == OP_APPLY && c < values.count; c++)
    store_component(self, ir_result(step, 0), c, values.items[c]);
  const value_list results = ir_results(step);
  EACH (result, results) {
    keep(self, *result, (value_list){values.items, components_of(*result)});
    values.items += components_of(*result);
  }
}

static access_list accesses_of(launch *l, op_list steps) {
  access_list accesses = {0};
  EACH (step, steps) {
    const reading_list readings = readings_by(*step);
    const value_list results = ir_results(*step);
    const access_list work = kind_of(*step) == OP_APPLY ? accesses_of_last_passes(l, *step) : (access_list){0};
    EACH (each, work) PUSH(accesses, *each);
    EACH (each, readings) {
      const bool is_own_point = kind_of(*step) == OP_MAP && each->through == OP_OTHER &&
                                same_site(site_of(each->value), site_of(results.items[0]));
      PUSH(accesses, access_to(each->value, false, is_own_point));
    }
    EACH (result, results) PUSH(accesses, access_to(*result, true, true));
  }
  return accesses;
}

void emit_phase(launch *l, op_list steps) {
  if (kind_of(steps.items[0]) == OP_APPLY) emit_early_passes(l, steps.items[0]);
  order_accesses(l, accesses_of(l, steps));
  phase self = {l, .where = site_of_phase(steps)};
  self.at = begin_points(l, point_count(l->chain, self.where, l->shape), NOTHING);
  EACH (step, steps) emit_step(&self, *step);
  end_plain_region(l->e);
}
