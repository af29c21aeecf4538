// The caller's own C functions: declaring one, and calling it.
#include <string.h>

#include "caller.h"
#include "program.h"

static bool is_math_function(const char *name) {
  for (term_kind kind = TERM_ABS; kind < TERM_KIND_COUNT; kind++) {
    const char *function = term_infos[kind].function;
    if (function && (strcmp(name, function) == 0 || strcmp(name, format("%sf", function)) == 0)) return true;
  }
  return false;
}

static void check_extern_name(identifier declared) {
  static const char *const of_c[] = {"main", "memcpy", "memmove", "memset", "fma", "fmaf", "fabs", "fabsf"};
  const char *name = declared.name, *fault = NULL;
  for (const char *at = name; *at; at++)
    if ((unsigned char)*at >= 128) fault = "it becomes a C name, which must be ASCII";
  if (is_taken_in_c(name) || is_math_function(name) || find_word(name, of_c, DG_COUNT(of_c)) >= 0 || name[0] == '_')
    fault = "that name has a meaning in C already";
  if (strncmp(name, "dg_", 3) == 0 || strncmp(name, "DG_", 3) == 0) fault = "names that start so are libdg's";
  if (fault) fail(declared.at, "an extern cannot be named '%s': %s", name, fault);
}

static parameter parameter_of(const program *whole, const formal *node, tensor type) {
  if (node->mode == MODE_INOUT)
    fail(node->declared.at, "an extern's parameter cannot be 'inout'; give it one 'in' and one 'out' parameter");
  if (!is_uniform(type.place) || node->plain.ptr) require_plain_place(whole, node, type.place);
  return declared_parameter(node, type);
}

object declare_extern(program *whole, scope *names, const declaration *node) {
  check_extern_name(node->declared);
  claim_symbol(whole, node);
  require_distinct_formals(node);
  extern_function *function = NEW(extern_function, 1);
  parameter_list parameters = {0};
  EACH (each, node->formals) {
    evaluator e = evaluator_in(whole, names);
    const tensor type = evaluate_type(&e, each->type);
    PUSH(parameters, parameter_of(whole, each, type));
    if (each->mode == MODE_OUT) {
      PUSH(function->outputs, type);
    } else {
      PUSH(function->inputs, type);
      PUSH(function->input_names, each->declared.name);
    }
  }
  if (!function->outputs.count)
    fail(node->declared.at, "'%s' needs an 'out' parameter, which is what a call to it gives", node->declared.name);
  const builder at = at_module_end(whole, node->declared.at);
  function->name = node->declared.name;
  function->op = build_extern(&at, function->name, parameters);
  return (object){OBJECT_EXTERN, .external = function};
}

// As in an assignment, a value may broadcast to the space, and a number fills any shape.
static tensor fit_argument(workspace *work, const extern_function *function, int index, operand given) {
  const tensor wanted = function->inputs.items[index];
  tensor value = fill_if_number(work, wanted.shape, as_reals(given, function->name));
  const bool reaches = broadcasts(value.place, wanted.place);
  if (!reaches || !same_shape(value.shape, wanted.shape))
    fail(given.at, "'%s' needs %s for '%s', not %s%s", function->name, describe_tensor(wanted),
         function->input_names.items[index], describe_tensor(value),
         reaches ? "" : way_between(value.place, wanted.place));
  value.place = wanted.place;
  return value;
}

object call_extern(const evaluator *e, const extern_function *function, const operand *arguments, MlirLocation at) {
  enum { CALL_STEPS = 400 };
  if (!e->kernel || e->rehearsal) fail(at, "'%s' is an extern, which only a kernel can call", function->name);
  workspace *work = work_at(e, at);
  spend(work, CALL_STEPS);
  value_list inputs = {0};
  for (int i = 0; i < function->inputs.count; i++)
    PUSH(inputs, emit_field(&e->kernel->out, fit_argument(work, function, i, arguments[i])));
  const builder end = ir_at_end(e->kernel->out.body, at);
  const MlirOperation call = e->kernel->last_call = build_extern_call(&end, function->op, inputs, e->kernel->last_call);
  object_list results = {0};
  for (int r = 0; r < function->outputs.count; r++) {
    const tensor type = function->outputs.items[r];
    set_name(ir_result(call, r), format("%s(...)", function->name));
    PUSH(results, tensor_object(field_tensor(work, ir_result(call, r), type.shape, type.place)));
  }
  return results.count == 1 ? results.items[0] : (object){OBJECT_LIST, .list = results};
}
