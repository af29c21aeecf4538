// dg.map: loops over packs, groups of points and points, with an item in each lane.
#include "analysis/cost.h"
#include "analysis/face_slots.h"
#include "analysis/metrics.h"
#include "analysis/parameters.h"
#include "analysis/planes.h"
#include "analysis/pressure.h"
#include "analysis/quotients.h"
#include "analysis/term_order.h"
#include "to_openmp/inputs.h"

typedef struct {
  step *s;
  site where;
  formula *terms;
  output_list outputs, interior;
  map_inputs inputs;
  table inputs_by_place;
  LIST(per_pack) results;
  value_list results_in_pack, results_in_group;
  bool *is_streamed;      // [result]
  int64_t streamed_bytes; // in a pack
  bool is_streaming;      // in the code being emitted
  int group_count, group_starts[DG_MAX_FACES + 1];
  int most_points;
  bool has_equal_groups;
  value_list results_at_point;
} map_emitter;

static MlirValue load_term(term_emitter *terms, const term *t) {
  map_emitter *self = terms->context;
  if (t->kind == TERM_INPUT) return load_input(self->s, find_input(&self->inputs, t->field), t->component);
  const output_place *place = TABLE_FIND(&terms->put_away, t);
  return emit_load_vector(terms->e, self->results_at_point.items[place->result], place->component);
}

// Before a store: whatever input lives in that place must be in a register, if it is still to be read.
static void rescue_overwritten(map_emitter *self, MlirValue result, int component) {
  const value_list sharing = fields_in_place_of(&self->inputs_by_place, result);
  EACH (field, sharing) {
    map_input *input = find_input(&self->inputs, *field);
    if (!input->view.ptr && mlirTypeEqual(mlirValueGetType(*field), mlirValueGetType(result)) &&
        input->is_used[component])
      input->loaded[component] = load_input(self->s, input, component);
  }
}

static bool would_spill(const target *machine, term_list order) {
  int held = 0;
  const term_list live = pressure_of_terms(order, 0, order.count, machine->real_bytes).live;
  EACH (each, live) held += !is_leaf(*each);
  return held > machine->registers;
}

static void store_output(map_emitter *self, term_emitter *terms, const term *output, output_place *place,
                         bool is_crowded) {
  const MlirValue value = emit_terms_of(terms, output);
  rescue_overwritten(self, ir_result(self->s->op, place->result), place->component);
  const MlirOperation store =
      emit_store_vector(self->s->e, value, self->results_at_point.items[place->result], place->component);
  if (self->is_streaming && self->is_streamed[place->result])
    ir_set(store, "nontemporal", ir_flag(true));
  else if (is_crowded && !is_leaf(output))
    *TABLE_SLOT(&terms->put_away, output) = place;
}

// From left to right, a long chain of choices or sums would hold all its links at once.
static void emit_long_body(map_emitter *self, term_emitter *terms, output_list outputs) {
  const table places = places_of_terms(outputs);
  const term_list order = terms_in_emission_order(outputs);
  EACH (each, order) {
    const place_list *own = TABLE_FIND(&places, *each);
    if (!is_leaf(*each)) emit_terms_of(terms, *each);
    for (int p = 0; own && p < own->count; p++) store_output(self, terms, *each, &own->items[p], true);
  }
}

// Divisions and roots are started first where there is room, so that other work fills their wait.
static void emit_outputs(map_emitter *self, output_list outputs) {
  enum { LONG_BODY_TERMS = 1500 };
  emitter *e = self->s->e;
  const term_list order = terms_in_order(all_terms(outputs));
  term_emitter terms = {e, load_term, self, .batches = batch_quotients(&e->machine, self->terms, order)};
  if (order.count > LONG_BODY_TERMS) {
    emit_long_body(self, &terms, outputs);
    return;
  }
  const bool is_crowded = would_spill(&e->machine, order);
  EACH (each, order)
    if (!is_crowded && ((*each)->kind == TERM_DIV || (*each)->kind == TERM_SQRT)) emit_terms_of(&terms, *each);
  const place_list places =
      is_crowded ? outputs_in_frugal_order(outputs, e->machine.registers) : interleaved_outputs(outputs);
  EACH (place, places)
    store_output(self, &terms, outputs.items[place->result].items[place->component], place, is_crowded);
}

static void emit_points(map_emitter *self, const point_group *group, output_list outputs) {
  emitter *e = self->s->e;
  const MlirValue point = begin_loop(e, group->point_count, NOTHING);
  emit_prefetches(self->s, work_at_point(outputs));
  EACH (input, self->inputs.all) enter_point(self->s, input, group, point);
  self->results_at_point = NOTHING;
  for (int r = 0; r < outputs.count; r++)
    PUSH(self->results_at_point,
         emit_advance(e, self->results_in_group.items[r], point, outputs.items[r].count * vector_bytes(&e->machine)));
  emit_outputs(self, outputs);
  end_void_region(e);
}

// Faces ---------------------------------------------------------------------------------------------------------------

static void emit_by_boundary(map_emitter *self, const point_group *face, MlirValue flags) {
  emitter *e = self->s->e;
  if (!self->interior.count) {
    emit_points(self, face, self->outputs);
    return;
  }
  begin_if(e, emit_face_flag(e, flags, face->index, DG_BOUNDARY_BITS), NO_TYPES);
  emit_points(self, face, self->outputs);
  begin_else(e, NOTHING);
  emit_points(self, face, self->interior);
  end_void_region(e);
}

static void find_results(map_emitter *self, const point_group *group) {
  step *s = self->s;
  self->results_in_group = NOTHING;
  for (int r = 0; r < self->results.count; r++) {
    const MlirValue start =
        emit_start_for_face(s, self->results.items[r], self->results_in_pack.items[r], group->index);
    PUSH(self->results_in_group,
         emit_advance(s->e, start, group->first_point, self->outputs.items[r].count * vector_bytes(&s->e->machine)));
  }
}

// A mere copy of a mirror is gathered straight into the result.
static void emit_group(map_emitter *self, point_group group, MlirValue flags) {
  step *s = self->s;
  const bool is_copy = mirrored_field_of(ir_result(s->op, 0)).ptr, skips_mirrored = is_copy || map_is_owned(s->op);
  find_results(self, &group);
  if (flags.ptr) group.is_mirrored = emit_face_flag(s->e, flags, group.index, DG_MIRRORED_BITS);
  if (skips_mirrored) {
    begin_if(s->e, group.is_mirrored, NO_TYPES);
    if (is_copy) emit_gather(s, self->inputs.all.items, &group, self->results_in_group.items[0]);
    begin_else(s->e, NOTHING);
  }
  if (!leaves_own_faces(ir_result(s->op, 0), s->shape)) {
    EACH (input, self->inputs.all) enter_group(s, input, &group);
    emit_by_boundary(self, &group, flags);
  }
  if (skips_mirrored) end_void_region(s->e);
}

// Loops ---------------------------------------------------------------------------------------------------------------

// A hex goes plane by plane if its metric may have to be recomputed, so that the terms stay in the first cache.
static void divide_points(map_emitter *self) {
  const step *s = self->s;
  const dg_reference *reference = reference_of(find_space(s->op, self->where.space), s->shape);
  self->group_count = 1;
  self->has_equal_groups = true;
  if (reference && self->where.faces) {
    self->group_count = dg_shapes[s->shape].face_count;
    for (int face = 0; face < self->group_count; face++) {
      self->group_starts[face + 1] = reference->face_start[face + 1];
      const int count = reference->face_start[face + 1] - reference->face_start[face];
      self->has_equal_groups &= count == reference->face_start[1];
      self->most_points = DG_MAX(self->most_points, count);
    }
    return;
  }
  if (s->part == ONE_PLANE || (reference && s->shape == DG_HEX && reads_metric(s->op)))
    self->group_count = plane_count(ir_result(s->op, 0));
  self->most_points = point_count(s->op, self->where, s->shape) / self->group_count;
}

static point_group begin_groups(map_emitter *self) {
  emitter *e = self->s->e;
  const bool is_one_plane = self->s->part == ONE_PLANE;
  point_group group = {begin_fixed_loop(e, is_one_plane ? 1 : self->group_count)};
  if (is_one_plane) group.index = self->s->plane;
  if (self->has_equal_groups) {
    group.first_point = emit_scaled(e, group.index, self->most_points);
    group.point_count = emit_integer(e, self->most_points);
    return group;
  }
  const MlirValue starts =
      emit_advance(e, emit_int32_table(e, self->group_starts, self->group_count + 1), group.index, sizeof(int32_t));
  group.first_point = emit_load_int32(e, starts, 0);
  group.point_count =
      emit(e, "arith.subi", VALUES(emit_load_int32(e, starts, sizeof(int32_t)), group.first_point), e->integer);
  return group;
}

static void open_results(map_emitter *self) {
  step *s = self->s;
  const value_list results = ir_results(s->op);
  self->is_streamed = NEW(bool, results.count);
  for (int r = 0; r < results.count; r++) {
    self->is_streamed[r] = is_streamed_result(results.items[r]);
    PUSH(self->results, emit_stored_result(s, results.items[r]));
    if (self->is_streamed[r]) self->streamed_bytes += self->results.items[r].pack_bytes;
  }
}

static void emit_packs(map_emitter *self) {
  step *s = self->s;
  self->results_in_pack = NOTHING;
  const MlirValue pack = begin_packs(s, NOTHING);
  EACH (input, self->inputs.all) enter_pack(s, input, pack);
  EACH (result, self->results) PUSH(self->results_in_pack, emit_pack_entry(s, *result, pack));
  const MlirValue flags = self->where.faces ? emit_face_flags(s, pack) : (MlirValue){0};
  emit_group(self, begin_groups(self), flags);
  end_void_region(s->e);
  end_void_region(s->e);
}

static void emit_both_ways(map_emitter *self) {
  emitter *e = self->s->e;
  const int64_t scratch_used = self->s->scratch_used;
  begin_if(e, emit_fits_in_cache(self->s, self->streamed_bytes), NO_TYPES);
  emit_packs(self);
  begin_else(e, NOTHING);
  self->s->scratch_used = scratch_used;
  self->is_streaming = true;
  emit_packs(self);
  end_void_region(e);
}

void emit_map(step *s) {
  formula terms = {0};
  map_emitter self = {s, site_of(ir_result(s->op, 0)), &terms, read_map(&terms, s->op, NULL),
                      read_map_interior(&terms, s->op)};
  divide_points(&self);
  term_list roots = all_terms(self.outputs);
  EACH (output, self.interior)
    EACH (root, *output) PUSH(roots, *root);
  self.inputs = open_inputs(s, ir_operands(s->op), roots, self.most_points);
  self.inputs_by_place = fields_by_place(ir_operands(s->op));
  open_results(&self);
  if (self.streamed_bytes)
    emit_both_ways(&self);
  else
    emit_packs(&self);
}
