#include "analysis/face_slots.h"

#include "analysis/sweeps.h"

line_pass cut_targets_at_faces(line_pass pass, int face_points) {
  if (pass.outer > 1 || face_points % pass.inner) return pass;
  const port_list whole = pass.targets;
  const int rows = face_points / pass.inner;
  pass.targets = (port_list){0};
  EACH (port, whole)
    for (int row = 0; row < port->length; row += rows)
      PUSH(pass.targets, (line_port){port->buffer, port->first + row * pass.inner, DG_MIN(rows, port->length - row),
                                     port->accumulates});
  return pass;
}

static bool writes_face_by_face(MlirOperation apply, dg_shape shape) {
  const int face_points = point_count(apply, site_of(ir_result(apply, 0)), shape) / dg_shapes[shape].face_count;
  const contraction plan = plan_contraction(apply, shape);
  EACH (whole, plan.passes) {
    const line_pass pass = cut_targets_at_faces(*whole, face_points);
    EACH (port, pass.targets)
      if (port->buffer == IN_RESULT && port->first % face_points + port->length * pass.outer * pass.inner > face_points)
        return false;
  }
  return true;
}

// An owned map touches only the faces that are kept anyway, and a block of several packs is small in any case.
static bool can_write_by_faces(MlirOperation writer) {
  const target machine = target_of(writer);
  if (packs_per_block(parent_of(writer), &machine) > 1) return false;
  if (kind_of(writer) != OP_APPLY) return kind_of(writer) == OP_MAP && !map_is_owned(writer);
  DG_EACH_SHAPE (shape, find_space(writer, domain_of(writer))->shapes)
    if (dg_shape_is_tensor(shape) && !writes_face_by_face(writer, shape)) return false;
  return true;
}

bool is_pooled_by_faces(MlirValue value) {
  if (storage_of(value).kind != STORAGE_POOL || !is_exchanged(value)) return false;
  const reading_list readings = readings_of(value);
  EACH (each, readings)
    if (kind_of(each->step) != OP_MAP || each->through == OP_ROWS) return false;
  return can_write_by_faces(ir_definer(inside_chain(value)));
}
