#include "grids.h"

#include <string.h>

#include "glue.h"

int points_on_face(const space_info *space, int axis) {
  return is_modal(space) ? (int)modes_on_face(space->basis, axis).count : space->points / space->axis_points;
}

int first_axis_of_factor(const space_info *factor, const space_info *grid) {
  int axis = 0;
  while (grid->factors.items[axis] != factor->factors.items[0]) axis++;
  return axis;
}

const space_info *grid_with(const space_info *axis) {
  MlirOperation op = axis->declaration;
  while (space_declared_by(op)->is_axis) op = mlirOperationGetNextInBlock(op);
  return space_declared_by(op);
}

MlirValue build_axis(const builder *at, const char *grid, int axis) {
  return ir_build_value(at, (op_spec){op_name(OP_AXIS),
                                      .results = TYPES(field_type((site){grid}, DG_AXIS_COMPONENTS)),
                                      {{"axis", ir_integer(axis)}}});
}

MlirValue build_shift(const builder *at, MlirValue field, int axis, bool is_up) {
  return ir_build_value(at, (op_spec){op_name(OP_SHIFT),
                                      VALUES(field),
                                      TYPES(mlirValueGetType(field)),
                                      {{"way", ir_string(is_up ? "up" : "down")}, {"axis", ir_integer(axis)}}});
}

int axis_of(MlirOperation op) { return (int)ir_as_integer(ir_get(op, "axis"), 0); }
bool shifts_up(MlirOperation shift) { return strcmp(ir_as_string(ir_get(shift, "way")), "up") == 0; }

const space_info *set_along(MlirOperation op) { return space_of(op, ir_result(op, 0))->factors.items[axis_of(op)]; }

bool is_laid_out(MlirValue view) {
  const op_kind kind = kind_of(ir_definer(view));
  return kind == OP_SPREAD || kind == OP_AXIS || kind == OP_SHIFT;
}

// For the verifiers ---------------------------------------------------------------------------------------------------

static bool is_on_faces(MlirValue field) { return site_of(field).faces; }

static bool fits_derivative(MlirOperation op, const space_info *from, const space_info *onto) {
  const MlirValue input = ir_operand(op, 0), result = ir_result(op, 0), common = common_of(op);
  if (is_on_faces(result) || !has_grid_faces(from) || from->domain != onto->domain ||
      is_on_faces(input) != (kind_of(op) == OP_LIFT))
    return false;
  if (kind_of(op) == OP_LIFT) return is_modal(onto) && components_of(input) == components_of(result);
  if (kind_of(op) == OP_WEAK_DIV)
    return is_modal(onto) && components_of(input) == components_of(result) * onto->coordinate_dim;
  return from == onto && components_of(result) == components_of(input) * onto->coordinate_dim &&
         (!common.ptr || (is_modal(onto) && is_on_faces(common) && space_of(op, common)->domain == onto->domain &&
                          components_of(common) == components_of(input)));
}

bool fits_grid(MlirOperation op) {
  const MlirValue result = ir_result(op, 0);
  const space_info *onto = site_of(result).space ? space_of(op, result) : NULL;
  if (!onto || !onto->is_on_grid) return false;
  if (kind_of(op) == OP_AXIS || kind_of(op) == OP_SHIFT)
    return is_domain(onto) && axis_of(op) < onto->factors.count &&
           (kind_of(op) == OP_SHIFT || components_of(result) == DG_AXIS_COMPONENTS);
  const MlirValue input = ir_operand(op, 0);
  if (!site_of(input).space) return false;
  const space_info *from = space_of(op, input);
  const bool keeps_components = components_of(input) == components_of(result);
  switch (kind_of(op)) {
  case OP_INTEGRAL: return keeps_components && is_on_faces(input) && onto == from->domain;
  case OP_TRACE:
  case OP_INTERP:
  case OP_PROJECT:
    return keeps_components && is_on_faces(result) && (is_domain(from) || from->basis.dim) &&
           (from->domain == onto->domain || (!is_on_faces(input) && is_factor(from, onto)));
  default: return has_grid_faces(onto) && fits_derivative(op, from, onto);
  }
}
