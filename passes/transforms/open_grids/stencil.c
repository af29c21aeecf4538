#include "transforms/open_grids/stencil.h"

#include "support/text.h"

// Terms ---------------------------------------------------------------------------------------------------------------

// Each view is made once. `subject` is what it reads, or for an axis the grid.
static void **view_slot(stencil *self, const void *subject, const void *detail) {
  const void *key[] = {subject, detail};
  return TABLE_SLOT(&self->views, key);
}

const term *axis_term(stencil *self, int axis, int component) {
  void **view = view_slot(self, self->grid, boxed(axis));
  if (!*view) *view = (void *)build_axis(&self->at, self->grid->name, axis).ptr;
  return term_real(&self->terms, (MlirValue){*view}, component);
}

const term *real_term(stencil *self, MlirValue field, int index) {
  if (!site_of(field).space) return term_real(&self->terms, field, index);
  if (kind_of(ir_definer(field)) == OP_AXIS) return axis_term(self, axis_of(ir_definer(field)), index);
  void **view = view_slot(self, field.ptr, self->grid);
  if (!*view) *view = (void *)spread_over(&self->at, field, self->grid->name).ptr;
  return term_real(&self->terms, (MlirValue){*view}, index);
}

const term *edge_term(stencil *self, int axis, bool is_upper) {
  return term_binary(&self->terms, TERM_NOT_EQUAL, axis_term(self, axis, DG_AXIS_IS_EDGE + is_upper),
                     term_constant(&self->terms, 0));
}

static unsigned axes_of_input(stencil *self, const term *input) {
  if (!input->field.ptr) return axes_of_term(self, self->shifts.items[input->component].of);
  const MlirOperation view = ir_definer(input->field);
  if (kind_of(view) == OP_AXIS) return 1U << axis_of(view);
  if (kind_of(view) != OP_SPREAD) return site_of(input->field).space ? ~0U : 0;
  const space_info *factor = space_of(view, ir_operand(view, 0));
  return ((1U << factor->factors.count) - 1) << first_axis_of_factor(factor, space_of(view, input->field));
}

unsigned axes_of_term(stencil *self, const term *t) {
  if (TABLE_FIND(&self->axes_of, t)) return (unsigned)unboxed(TABLE_FIND(&self->axes_of, t));
  EACH (each, further_terms((term_list){&t, 1}, &self->axes_of)) {
    unsigned axes = (*each)->kind == TERM_INPUT ? axes_of_input(self, *each) : 0;
    for (int i = 0; i < term_infos[(*each)->kind].arity; i++)
      axes |= (unsigned)unboxed(TABLE_FIND(&self->axes_of, (*each)->operands[i]));
    *TABLE_SLOT(&self->axes_of, *each) = boxed(axes);
  }
  return (unsigned)unboxed(TABLE_FIND(&self->axes_of, t));
}

scaled shifted(stencil *self, scaled value, int axis, bool is_up, bool is_flux) {
  if (!value.of || !(axes_of_term(self, value.of) >> axis & 1)) return value;
  const void *key[] = {value.of, boxed(2 * axis + is_up)};
  void **variable = TABLE_SLOT(&self->variable_of, key);
  if (!*variable) {
    *variable = boxed(self->shifts.count);
    PUSH(self->shifts, (shift){value.of, axis, is_up, is_flux});
  }
  return (scaled){value.scale, term_variable(&self->terms, (int)unboxed(*variable))};
}

// Fields --------------------------------------------------------------------------------------------------------------

static bool is_variable(const term *t) { return t->kind == TERM_INPUT && !t->field.ptr; }

static const term *read_from_fields(void *context, const term *old, const term *rebuilt) {
  stencil *self = context;
  const shift *own = is_variable(old) ? &self->shifts.items[old->component] : NULL;
  const term *held = own ? own->of : old, *home = own || !is_leaf(old) ? TABLE_FIND(&self->home_of, held) : NULL;
  if (!own || !home) return home ? home : rebuilt;
  void **view = view_slot(self, home->field.ptr, boxed(2 * own->axis + own->is_up));
  if (!*view) *view = (void *)build_shift(&self->at, home->field, own->axis, own->is_up).ptr;
  return term_real(&self->terms, (MlirValue){*view}, home->component);
}

static MlirOperation build_fields(stencil *self, type_list types, output_list outputs) {
  const term_list reals = rewrite_terms(&self->terms, all_terms(outputs), read_from_fields, self);
  return build_itemwise(&self->at, types, regroup_terms(reals, outputs));
}

typedef LIST(shift) shift_list;

// Those that the roots read, of terms that no field holds yet.
static shift_list missing_shifts(const stencil *self, term_list roots) {
  shift_list missing = {0};
  EACH (each, terms_in_order(roots))
    if (is_variable(*each) && !TABLE_FIND(&self->home_of, self->shifts.items[(*each)->component].of))
      PUSH(missing, self->shifts.items[(*each)->component]);
  return missing;
}

// A field for each axis and way, since each waits for its reader for a different time.
static void store_shifted(stencil *self, term_list roots) {
  term_list wanted = {0};
  EACH (each, missing_shifts(self, roots)) PUSH(wanted, each->of);
  if (!wanted.count) return;
  store_shifted(self, wanted);
  term_list groups[2 * MOST_MODAL_AXES] = {0};
  const char *names[DG_COUNT(groups)] = {0};
  table is_taken = {0};
  EACH (each, missing_shifts(self, roots)) {
    const int group = 2 * each->axis + each->is_up;
    if (!TABLE_FIND(&is_taken, each->of)) PUSH(groups[group], each->of);
    *TABLE_SLOT(&is_taken, each->of) = &is_taken;
    if (!names[group])
      names[group] =
          format("%s %s, axis %d", each->is_up ? "lower" : "upper", each->is_flux ? "flux" : "face", each->axis);
  }
  output_list outputs = {0};
  type_list types = {0};
  for (int g = 0; g < DG_COUNT(groups); g++) {
    if (!groups[g].count) continue;
    names[outputs.count] = names[g];
    PUSH(outputs, groups[g]);
    PUSH(types, field_type((site){self->grid->name}, (int)groups[g].count));
  }
  if (!outputs.count) return;
  const MlirOperation op = build_fields(self, types, outputs);
  for (int r = 0; r < outputs.count; r++) {
    set_name(ir_result(op, r), names[r]);
    for (int k = 0; k < outputs.items[r].count; k++)
      *TABLE_SLOT(&self->home_of, outputs.items[r].items[k]) = (void *)term_real(&self->terms, ir_result(op, r), k);
  }
}

MlirValue store_terms(stencil *self, term_list reals, MlirType type) {
  store_shifted(self, reals);
  return ir_result(build_fields(self, TYPES(type), (output_list){&reals, 1}), 0);
}
