#include "lowering/c_names.h"

#include <string.h>

#include "caller.h"
#include "support/text.h"
#include "support/unicode.h"
#include "target.h"

const char *c_name_of_kernel(MlirOperation kernel) {
  return format("%s_%s", target_of(kernel).prefix, c_spelling(symbol_name(kernel)));
}

const char *c_name_of_space(MlirOperation module, const char *space) {
  return format("%s_space_%s", target_of(module).prefix, c_spelling(space));
}

// NULL if it has none.
static const char *exported_name(MlirOperation module, MlirOperation op) {
  if (kind_of(op) == OP_KERNEL) return c_name_of_kernel(op);
  const space_info *space = space_declared_by(op);
  return space && !space->is_internal ? c_name_of_space(module, space->name) : NULL;
}

// Those that come from no declaration.
static bool is_fixed_name(MlirOperation module, const char *name) {
  static const char *const fixed[] = {"create", "destroy", "plan", "plan_set_context"};
  for (int i = 0; i < DG_COUNT(fixed); i++)
    if (strcmp(name, format("%s_%s", target_of(module).prefix, fixed[i])) == 0) return true;
  const size_t stem = strlen("table_");
  return strncmp(name, "table_", stem) == 0 && !name[stem + strspn(name + stem, "0123456789")];
}

bool check_c_names(MlirOperation module) {
  table owners = {0};
  EACH_OP (op, ir_body(module)) {
    const char *name = exported_name(module, op);
    if (!name) continue;
    void **owner = table_slot(&owners, name, strlen(name));
    if (*owner) {
      ir_error(op, "'%s' and '%s' would both be %s in C; rename one", (const char *)*owner, symbol_name(op), name);
      return false;
    }
    *owner = (void *)symbol_name(op);
  }
  EACH (function, module_externs(module)) {
    const char *name = symbol_name(*function);
    if (!is_fixed_name(module, name) && !table_find(&owners, name, strlen(name))) continue;
    ir_error(*function, "the module's own code uses the C name '%s'; rename the extern", name);
    return false;
  }
  return true;
}
