#include "analysis/layouts.h"

#include "recurrence.h"
#include "target.h"

static MlirOperation kernel_of(MlirValue value) {
  MlirOperation op = owner_of(value);
  while (kind_of(op) != OP_KERNEL) op = parent_of(op);
  return op;
}

bool is_passed_to_extern(MlirValue value) {
  bool is_passed = kind_of(ir_definer(inside_chain(value))) == OP_CALL;
  EACH (each, readings_of(value)) is_passed |= kind_of(each->step) == OP_CALL;
  return is_passed && site_of(value).space;
}

bool is_plain(MlirValue value) {
  value = inside_chain(value);
  if (!ir_definer(value).ptr && kernel_parameter(kernel_of(value), ir_position(value)).is_plain) return true;
  EACH (each, parameters_ending_as(value))
    if (each->is_plain) return true;
  return is_passed_to_extern(value);
}

// Except on levels, a GPU keeps a field as [item][component][point], and the items of a set in order.
bool needs_conversion(MlirValue value) {
  if (!is_plain(value)) return false;
  const MlirOperation kernel = kernel_of(value);
  const bool has_no_mesh = is_on_set(space_of(kernel, value));
  return !(target_of(kernel).gpu && has_no_mesh && components_of(value) == 1 && !level_count(kernel, site_of(value)));
}

bool lacks_conversion(MlirOperation step) {
  if (is_conversion(kind_of(step)) || kind_of(step) == OP_CALL) return false;
  EACH (each, readings_by(step))
    if (needs_conversion(each->value)) return true;
  EACH (result, ir_results(step))
    if (needs_conversion(*result)) return true;
  return false;
}
