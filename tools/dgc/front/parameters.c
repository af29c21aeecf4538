// The rules for parameters that kernels and externs share.
#include "caller.h"
#include "program.h"

parameter declared_parameter(const formal *node, tensor type) {
  const char *name = node->declared.name;
  const bool is_one_real = is_uniform(type.place) && !type.shape.rank;
  if (node->mode == MODE_VALUE && !is_one_real)
    fail(node->declared.at, "'%s' needs 'in', 'out' or 'inout' before it; only a single real is passed by value", name);
  const parameter_mode mode = is_one_real && node->mode == MODE_IN ? MODE_VALUE : node->mode;
  return (parameter){name, mode, field_type(site_at(type.place), size_of(type.shape)), .is_plain = node->plain.ptr};
}

void require_plain_place(const program *whole, const formal *node, place at) {
  const char *obstacle = is_uniform(at) ? "reals are always passed as doubles, and only a field has a layout"
                                        : obstacle_to_plain(mlirModuleGetOperation(whole->module), site_at(at));
  if (obstacle)
    fail(node->plain.ptr ? node->plain : node->type->at, "'%s' cannot be a plain array: %s", node->declared.name,
         obstacle);
}
