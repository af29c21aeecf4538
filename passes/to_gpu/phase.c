// A phase: one loop over points, in which a thread does each step for its own.
#include "analysis/parameters.h"
#include "analysis/quotients.h"
#include "analysis/term_order.h"
#include "to_gpu/launch.h"
#include "to_gpu/product.h"

typedef struct {
  launch *l;
  spot at;
  site where;
  table other_sides; // dg.neighbor's result -> other_side
  table held;        // component -> value, for the rest of the phase
  table loaded;      // the same, for the current body
  int stores;
} phase;

typedef struct {
  MlirValue field;
  int64_t index;
} component;

typedef LIST(component) component_list;

static MlirValue find(const table *values, component key) { return (MlirValue){TABLE_FIND(values, key)}; }
static void put(table *values, component key, MlirValue value) { *TABLE_SLOT(values, key) = (void *)value.ptr; }

static void put_all(table *values, MlirValue field, int first, value_list components) {
  for (int c = 0; c < components.count; c++) put(values, (component){field, first + c}, components.items[c]);
}

// A wide matrix sum is not held whole. If it is not stored either, its readers work out each part as they reach it.
static bool is_summed_on_demand(MlirValue field) {
  const op_kind kind = kind_of(ir_definer(field));
  return components_of(field) > MOST_SUMS &&
         (kind == OP_ROWS || (kind == OP_APPLY && storage_of(field).kind == STORAGE_REGISTER));
}

// A per-item field has only a first point.
static spot spot_in(const phase *self, MlirValue field) {
  return same_site(site_of(field), self->where) ? self->at : (spot){self->at.element, emit_integer(self->l->e, 0)};
}

static void evaluate_view(phase *self, MlirValue field) {
  const MlirOperation view = ir_definer(field);
  if (find(&self->held, (component){field}).ptr || is_summed_on_demand(field)) return;
  if (kind_of(view) == OP_GEOMETRY)
    put_all(&self->held, field, 0, emit_geometry_at(self->l, view, spot_in(self, field)));
  if (kind_of(view) == OP_COORDS) put_all(&self->held, field, 0, emit_coords_at(self->l, view, self->at));
  if (kind_of(view) == OP_ROWS) put_all(&self->held, field, 0, emit_matrix_sum_at(self->l, view, self->at, 0));
}

static const other_side *other_side_of(phase *self, MlirValue field) {
  other_side *other = TABLE_FIND(&self->other_sides, field);
  if (other) return other;
  other = NEW(other_side, 1);
  *other = emit_other_side(self->l, ir_definer(field), self->at);
  return *TABLE_SLOT(&self->other_sides, field) = other;
}

static bool is_across_face(MlirValue field) { return kind_of(ir_definer(field)) == OP_NEIGHBOR; }

static MlirValue load_component(phase *self, component wanted) {
  launch *l = self->l;
  if (is_across_face(wanted.field)) {
    const other_side *other = other_side_of(self, wanted.field);
    return emit_load_constant(l->e, l->e->real, emit_advance(l->e, other->address, other->stride, wanted.index), 0);
  }
  const block_field field = emit_block_field(l, wanted.field);
  return emit_component(l, field, emit_point_address(l, field, spot_in(self, wanted.field)), (int)wanted.index);
}

static MlirValue load_input(term_emitter *terms, const term *input) {
  phase *self = terms->context;
  launch *l = self->l;
  const component wanted = {input->field, input->component};
  if (!site_of(input->field).space)
    return emit_from_double(l->e, launch_argument(l, DG_PASS_UNIFORM, uniform_index(input->field) + input->component));
  if (find(&self->held, wanted).ptr) return find(&self->held, wanted);
  if (find(&self->loaded, wanted).ptr) return find(&self->loaded, wanted);
  const int first = input->component / MOST_SUMS * MOST_SUMS;
  if (is_summed_on_demand(input->field))
    put_all(&self->loaded, input->field, first, emit_matrix_sum_at(l, ir_definer(input->field), self->at, first));
  else
    put(&self->loaded, wanted, load_component(self, wanted));
  return find(&self->loaded, wanted);
}

// Loads ahead of their use --------------------------------------------------------------------------------------------

static bool comes_from_global_memory(MlirValue field, op_list steps) {
  EACH (step, steps)
    if (mlirOperationEqual(*step, ir_definer(inside_chain(field)))) return false;
  if (is_view(kind_of(ir_definer(field)))) return is_across_face(field) || is_spread(field);
  return site_of(field).space && (storage_of(field).kind == STORAGE_PARAM || storage_of(field).kind == STORAGE_MEMORY);
}

// ptxas does not move a load above a branch, and each division hides one. So a phase issues its first global loads
// before anything else, and waits for them once. Those across a face go last, since their addresses are loaded too.
static void load_ahead(phase *self, op_list steps) {
  enum { MOST_LOADS = 20 };
  const int real_bytes = self->l->e->machine.real_bytes;
  const int spare = (MOST_REGISTERS_IN_A_THREAD - self->l->registers) * 4 / real_bytes;
  component_list wanted = {0};
  table is_wanted = {0};
  EACH (step, steps) {
    if (kind_of(*step) != OP_MAP) continue;
    formula terms = {0};
    const output_list interior = read_map_interior(&terms, *step);
    const term_list order = terms_in_emission_order(interior.count ? interior : read_map(&terms, *step, NULL));
    EACH (each, order) {
      if (wanted.count >= DG_MIN(MOST_LOADS, spare) || (*each)->kind != TERM_INPUT) continue;
      const component input = {(*each)->field, (*each)->component};
      if (TABLE_FIND(&is_wanted, input) || !comes_from_global_memory(input.field, steps)) continue;
      *TABLE_SLOT(&is_wanted, input) = &is_wanted;
      PUSH(wanted, input);
    }
  }
  EACH (each, wanted)
    if (!is_across_face(each->field)) put(&self->held, *each, load_component(self, *each));
  EACH (each, wanted)
    if (is_across_face(each->field)) other_side_of(self, each->field);
  EACH (each, wanted)
    if (is_across_face(each->field)) put(&self->held, *each, load_component(self, *each));
}

// Steps ---------------------------------------------------------------------------------------------------------------

// LLVM compares each access with all the others in a stretch that has no side effects.
static void end_stretch(emitter *e) {
  ir_build(&e->at, (op_spec){"llvm.inline_asm", .attributes = {{"asm_string", ir_string("")},
                                                               {"constraints", ir_string("~{memory}")},
                                                               {"has_side_effects", ir_flag(true)}}});
}

static void store_component(phase *self, MlirValue result, int component, MlirValue value) {
  enum { STORES_IN_A_STRETCH = 128 };
  if (storage_of(result).kind == STORAGE_REGISTER) return;
  if (++self->stores % STORES_IN_A_STRETCH == 0) end_stretch(self->l->e);
  const block_field field = emit_block_field(self->l, result);
  emit_store(self->l->e, value, emit_point_address(self->l, field, self->at), component * field.component_stride);
}

// Before a store: whatever input lives in that place must be in a register, if it is still to be read.
static void rescue_overwritten(term_emitter *terms, const table *by_place, const table *inputs, component result) {
  const value_list sharing = fields_in_place_of(by_place, result.field);
  EACH (field, sharing) {
    const component overwritten = {*field, result.index};
    const term *input = TABLE_FIND(inputs, overwritten);
    if (input) load_input(terms, input);
  }
}

// Stores each result as soon as it is known.
static value_list emit_body(phase *self, MlirOperation map, formula *in, output_list outputs) {
  const term_list order = terms_in_emission_order(outputs);
  term_emitter terms = {self->l->e, load_input, self, .batches = batch_quotients(&self->l->e->machine, in, order)};
  const table given = places_of_terms(outputs), by_place = fields_by_place(ir_operands(map));
  table inputs = {0};
  EACH (each, order) {
    const component input = {(*each)->field, (*each)->component};
    if ((*each)->kind == TERM_INPUT && !is_view(kind_of(ir_definer(input.field))))
      *TABLE_SLOT(&inputs, input) = (void *)*each;
  }
  self->loaded = (table){0};
  EACH (each, order) {
    const place_list *results = TABLE_FIND(&given, *each);
    if (!results && !term_infos[(*each)->kind].arity) continue; // it is fetched when it is used
    const MlirValue value = emit_terms_of(&terms, *each);
    for (int r = 0; results && r < results->count; r++) {
      const component result = {ir_result(map, results->items[r].result), results->items[r].component};
      rescue_overwritten(&terms, &by_place, &inputs, result);
      store_component(self, result.field, (int)result.index, value);
    }
  }
  value_list values = {0};
  EACH (output, outputs)
    EACH (root, *output) PUSH(values, emit_terms_of(&terms, *root));
  return values;
}

static value_list emit_map(phase *self, MlirOperation map) {
  emitter *e = self->l->e;
  const value_list operands = ir_operands(map);
  EACH (operand, operands) {
    if (is_across_face(*operand)) other_side_of(self, *operand); // outside the branch below
    evaluate_view(self, *operand);
  }
  formula terms = {0};
  const output_list outputs = read_map(&terms, map, NULL), interior = read_map_interior(&terms, map);
  if (!interior.count) return emit_body(self, map, &terms, outputs);
  type_list reals = {0};
  EACH (output, outputs)
    for (int c = 0; c < output->count; c++) PUSH(reals, e->real);
  begin_if(e, emit_is_on_boundary(self->l, map, self->at), reals);
  begin_else(e, emit_body(self, map, &terms, outputs));
  return end_region(e, emit_body(self, map, &terms, interior));
}

static void emit_apply(phase *self, MlirOperation apply) {
  const MlirValue result = ir_result(apply, 0);
  for (int first = 0; first < components_of(result) && !is_summed_on_demand(result); first += MOST_SUMS) {
    const value_list sums = emit_matrix_sum_at(self->l, apply, self->at, first);
    for (int c = 0; c < sums.count; c++) store_component(self, result, first + c, sums.items[c]);
    if (components_of(result) <= MOST_SUMS) put_all(&self->held, result, 0, sums);
  }
}

static value_list emit_sparse(phase *self, MlirOperation op) {
  const value_list sums = emit_sparse_at(self->l, op, self->at);
  for (int c = 0; c < sums.count; c++) store_component(self, ir_result(op, 0), c, sums.items[c]);
  return sums;
}

static void emit_step(phase *self, MlirOperation step) {
  self->l->e->at.location = mlirOperationGetLocation(step);
  if (kind_of(step) == OP_APPLY) {
    emit_apply(self, step);
    return;
  }
  value_list values = (kind_of(step) == OP_MAP ? emit_map : emit_sparse)(self, step);
  const value_list results = ir_results(step);
  EACH (result, results) {
    put_all(&self->held, *result, 0, (value_list){values.items, components_of(*result)});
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
  load_ahead(&self, steps);
  EACH (step, steps) emit_step(&self, *step);
  end_void_region(l->e);
}
