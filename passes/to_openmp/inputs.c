#include "to_openmp/inputs.h"

#include <string.h>

static int64_t face_link_bytes(const step *s) { return s->e->machine.lanes * (int64_t)sizeof(dg_link); }
static bool is_uniform(const map_input *input) { return !site_of(input->field).space; }

static void load_uniforms(step *s, map_input *input) {
  emitter *e = s->e;
  const MlirValue uniforms = emit_slot(s, (dg_slot_info){DG_SLOT_UNIFORMS});
  for (int c = 0; c < components_of(input->field); c++) {
    if (!input->is_used[c]) continue;
    input->loaded[c] =
        emit_from_double(e, emit_load(e, ir_type("f64"), uniforms, sizeof(double) * (uniform_index(input->field) + c)));
  }
}

map_input open_input(step *s, MlirValue field, term_list needed, int most_points) {
  const int components = components_of(field);
  map_input input = {field, .is_used = NEW(bool, components), .loaded = NEW(MlirValue, components)};
  EACH (each, needed)
    if ((*each)->field.ptr == field.ptr) input.is_used[(*each)->component] = true;
  if (is_view(kind_of(ir_definer(field)))) input.view = ir_definer(field);
  input.kind = kind_of(input.view);
  input.is_kept = is_uniform(&input) || is_exchange(input.kind) || input.kind == OP_ROWS;

  const dg_reach reach = s->reach;
  if (input.kind == OP_MIRROR) s->reach = DG_OWNED_FACES;
  if (is_uniform(&input)) load_uniforms(s, &input);
  const value_list stored = is_uniform(&input) ? NOTHING : input.view.ptr ? ir_operands(input.view) : VALUES(field);
  EACH (value, stored) PUSH(input.stored, emit_stored_value(s, *value));
  if (is_exchange(input.kind)) {
    if (input.kind == OP_MIRROR) s->reach = DG_MIRRORED_FACES;
    const dg_slot_info links = {DG_SLOT_LINKS, temporary_index(s->kernel, ir_operand(input.view, 0))};
    input.table = emit_pack_table(s, links, dg_shapes[s->shape].face_count * face_link_bytes(s));
  }
  if (input.kind == OP_GEOMETRY) {
    input.table = emit_pack_table(s, geometry_slot(s->kernel->module, input.view), sizeof(dg_pack_geometry));
    input.work = emit_work_space(s, (int64_t)most_points * components);
  }
  s->reach = reach;
  return input;
}

void enter_pack(step *s, map_input *input, MlirValue pack) {
  input->in_pack = NOTHING;
  EACH (value, input->stored) PUSH(input->in_pack, emit_pack_entry(s, *value, pack));
  if (input->table.first.ptr) input->table_entry = emit_pack_entry(s, input->table, pack);
}

static bool reads_other_side(const map_input *input, const point_group *group) {
  return input->kind == OP_NEIGHBOR || (input->kind == OP_MIRROR && group->is_mirrored);
}

void enter_group(step *s, map_input *input, const point_group *group) {
  emitter *e = s->e;
  input->lanes = input->lane_offsets = NOTHING;
  if (is_uniform(input) || input->kind == OP_ROWS) return;
  if (input->kind == OP_GEOMETRY) {
    enter_geometry_group(s, input, group);
  } else if (reads_other_side(input, group)) {
    const MlirValue links = emit_advance(e, input->table_entry, group->index, face_link_bytes(s));
    for (int lane = 0; lane < e->machine.lanes; lane++) {
      PUSH(input->lanes, emit_load_pointer(e, links, lane * sizeof(dg_link) + offsetof(dg_link, values)));
      PUSH(input->lane_offsets, emit_load_pointer(e, links, lane * sizeof(dg_link) + offsetof(dg_link, offsets)));
    }
  } else {
    const bool is_per_item = is_domain(find_space(s->op, site_of(input->field).space));
    const int64_t stride = is_per_item ? 0 : (int64_t)components_of(input->field) * vector_bytes(&e->machine);
    input->in_group = emit_advance(e, input->in_pack.items[0], group->first_point, stride);
    input->point_stride = emit_integer(e, stride);
  }
}

void enter_point(step *s, map_input *input, const point_group *group, MlirValue point_in_group) {
  emitter *e = s->e;
  if (is_uniform(input)) return;
  memset(input->loaded, 0, components_of(input->field) * sizeof *input->loaded);
  input->lanes_at_point = NOTHING;
  for (int lane = 0; lane < input->lanes.count; lane++) {
    const MlirValue offset =
        emit_load_int32(e, emit_advance(e, input->lane_offsets.items[lane], point_in_group, sizeof(int32_t)), 0);
    PUSH(input->lanes_at_point, emit_advance(e, input->lanes.items[lane], offset, 1));
  }
  if (input->kind == OP_ROWS)
    emit_rows_at(s, input, emit_add(e, group->first_point, point_in_group));
  else if (!input->lanes.count)
    input->at_point = emit_advance(e, input->in_group,
                                   emit(e, "arith.muli", VALUES(point_in_group, input->point_stride), e->integer), 1);
}

// Scalar loads beat the gather instruction on most processors.
static MlirValue gather(step *s, const map_input *input, int component) {
  emitter *e = s->e;
  value_list lanes = {0};
  EACH (lane, input->lanes_at_point)
    PUSH(lanes, emit_load(e, e->real, *lane, (int64_t)component * vector_bytes(&e->machine)));
  const MlirValue value = emit(e, "vector.from_elements", lanes, e->vector);
  return input->kind == OP_MIRROR ? emit_term(e, &(term){TERM_NEG}, &value) : value;
}

MlirValue load_input(step *s, map_input *input, int component) {
  if (input->loaded[component].ptr) return input->loaded[component];
  const MlirValue value =
      input->lanes_at_point.count ? gather(s, input, component) : emit_load_vector(s->e, input->at_point, component);
  if (input->is_kept) input->loaded[component] = value;
  return value;
}
