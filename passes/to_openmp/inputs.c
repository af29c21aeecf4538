#include "to_openmp/inputs.h"

#include <string.h>

#include "analysis/parameters.h"
#include "products.h"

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

static map_input open_input(step *s, MlirValue field, term_list needed, int most_points) {
  const int components = components_of(field);
  map_input input = {field, .is_used = NEW(bool, components), .loaded = NEW(MlirValue, components)};
  EACH (each, needed) input.is_used[(*each)->component] = true;
  if (is_view(kind_of(ir_definer(field))) && !is_spread(field)) input.view = ir_definer(field);
  input.kind = kind_of(input.view);
  input.is_gathered_in_loop = input.kind == OP_NEIGHBOR && gathers_in_loop(s);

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
  if (input.kind == OP_GEOMETRY)
    input.table = emit_pack_table(s, geometry_slot(s->kernel->module, input.view), sizeof(dg_pack_geometry));
  if (input.table.first.ptr && !input.is_gathered_in_loop)
    input.work = emit_work_space(s, (int64_t)most_points * components);
  s->reach = reach;
  return input;
}

map_inputs open_inputs(step *s, value_list fields, term_list roots, int most_points) {
  const term_list needed = terms_in_order(roots);
  table needed_of = {0};
  EACH (field, fields) *TABLE_SLOT(&needed_of, *field) = NEW(term_list, 1);
  EACH (each, needed)
    if ((*each)->kind == TERM_INPUT) PUSH(*(term_list *)TABLE_FIND(&needed_of, (*each)->field), *each);
  map_inputs inputs = {0};
  EACH (field, fields) {
    if (TABLE_FIND(&inputs.index_of, *field)) continue;
    *TABLE_SLOT(&inputs.index_of, *field) = boxed(inputs.all.count);
    PUSH(inputs.all, open_input(s, *field, *(term_list *)TABLE_FIND(&needed_of, *field), most_points));
  }
  return inputs;
}

map_input *find_input(const map_inputs *inputs, MlirValue field) {
  return &inputs->all.items[unboxed(TABLE_FIND(&inputs->index_of, field))];
}

void enter_pack(step *s, map_input *input, MlirValue pack) {
  input->in_pack = NOTHING;
  EACH (value, input->stored) PUSH(input->in_pack, emit_pack_entry(s, *value, pack));
  if (input->table.first.ptr) input->table_entry = emit_pack_entry(s, input->table, pack);
}

static void enter_stored_group(step *s, map_input *input, const point_group *group) {
  const bool is_per_item = is_domain(space_of(s->op, input->field));
  const int64_t stride = is_per_item ? 0 : (int64_t)components_of(input->field) * vector_bytes(&s->e->machine);
  const MlirValue start = emit_start_for_face(s, input->stored.items[0], input->in_pack.items[0], group->index);
  input->in_group = emit_advance(s->e, start, group->first_point, stride);
  input->point_stride = emit_integer(s->e, stride);
}

static void enter_exchanged_face(step *s, map_input *input, const point_group *face) {
  enter_stored_group(s, input, face);
  const MlirValue own = input->in_group;
  if (input->kind == OP_MIRROR) begin_if(s->e, face->is_mirrored, TYPES(pointer_type()));
  emit_gather(s, input, face, input->work);
  input->in_group = input->work;
  if (input->kind != OP_MIRROR) return;
  begin_else(s->e, VALUES(input->work));
  input->in_group = end_region(s->e, VALUES(own)).items[0];
}

void enter_group(step *s, map_input *input, const point_group *group) {
  if (is_uniform(input) || input->kind == OP_ROWS || input->kind == OP_COORDS) return;
  if (input->kind == OP_GEOMETRY)
    enter_geometry_group(s, input, group);
  else if (input->is_gathered_in_loop)
    input->lanes = enter_lanes(s, input, group);
  else if (is_exchange(input->kind))
    enter_exchanged_face(s, input, group);
  else
    enter_stored_group(s, input, group);
}

static void load_coords(emitter *e, map_input *input, MlirValue point) {
  const dg_matrix coords = reference_coords(input->view);
  const MlirValue table = emit_real_table(e, coords.entries, (int64_t)coords.rows * coords.columns);
  const MlirValue own = emit_advance(e, table, point, (int64_t)coords.columns * e->machine.real_bytes);
  for (int c = 0; c < coords.columns; c++) input->loaded[c] = emit_load_splat(e, own, c);
}

void enter_point(step *s, map_input *input, const point_group *group, MlirValue point_in_group) {
  emitter *e = s->e;
  if (is_uniform(input)) return;
  memset(input->loaded, 0, components_of(input->field) * sizeof *input->loaded);
  if (input->kind == OP_ROWS)
    emit_rows_at(s, input, emit_add(e, group->first_point, point_in_group));
  else if (input->kind == OP_COORDS)
    load_coords(s->e, input, emit_add(s->e, group->first_point, point_in_group));
  else if (input->is_gathered_in_loop)
    enter_lanes_at(e, &input->lanes, point_in_group);
  else
    input->at_point = emit_advance(e, input->in_group,
                                   emit(e, "arith.muli", VALUES(point_in_group, input->point_stride), e->integer), 1);
}

MlirValue load_input(step *s, map_input *input, int component) {
  if (input->is_gathered_in_loop && !input->loaded[component].ptr)
    input->loaded[component] = load_lanes(s->e, &input->lanes, component);
  return input->loaded[component].ptr ? input->loaded[component] : emit_load_vector(s->e, input->at_point, component);
}
