#include "header.h"

#include <ctype.h>
#include <string.h>

#include "base/replace.h"
#include "caller.h"
#include "front/front.h"
#include "grids.h"
#include "lowering/c_names.h"
#include "support/unicode.h"
#include "target.h"

// A name that C might misread goes in a comment. One that is all capitals may be a macro, as I is in <complex.h>.
static const char *c_parameter(const char *type, const char *name) {
  bool is_plain = isalpha((unsigned char)name[0]) && strpbrk(name, "abcdefghijklmnopqrstuvwxyz") &&
                  strncmp(name, "dg_", 3) != 0 && !strstr(name, "_plan") && !is_taken_in_c(name);
  for (const char *at = name; *at; at++) is_plain &= (unsigned char)*at < 128;
  return is_plain ? format("%s%s", type, name) : format("%s%s/* %s */", type, strchr(type, '*') ? " " : "", name);
}

static const char *harmless_in_comment(const char *path) {
  char *name = dg_arena_string(&compiler_arena, dg_file_name(path));
  for (char *at = name; *at; at++)
    if (!isalnum((unsigned char)*at) && !strchr("._- +", *at)) *at = '_';
  return name;
}

// A backslash or its trigraph would join the next line to the comment, and controls can hide or reorder text.
static void copy_comment(text *out, MlirOperation declaration) {
  EACH (line, comment_above(mlirOperationGetLocation(declaration))) {
    text_print(out, "//");
    for (const char *at = *line; *at;) {
      uint32_t c;
      const int length = decode_character(at, &c);
      const bool is_control =
          c < ' ' || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
      text_append(out, is_control ? " " : at, is_control ? 1 : length);
      if (strncmp(at, "??", 2) == 0) text_print(out, " ");
      at += DG_MAX(length, 1);
    }
    while (strchr(" \\", out->bytes[out->length - 1])) out->length--;
    text_print(out, "\n");
  }
}

static const char *describe_space(const space_info *space) {
  const char *domain = space->domain->name;
  if (is_domain(space))
    return format("One point per %s of %s", space->is_on_grid ? "cell" : is_on_set(space) ? "item" : "element", domain);
  if (space->is_stacked) return format("%d levels under each point of %s", space->levels, space->over->name);
  if (space->kind == SPACE_NODAL) return format("Nodes of order %d on %s", space->recipe.order, domain);
  if (space->nodal) return format("Quadrature points of degree %d for %s", space->recipe.degree, space->nodal->name);
  if (space->kind == SPACE_QUADRATURE)
    return format("Gauss points in each item of %s, %d to an axis, the first axis fastest", domain, space->axis_points);
  if (is_modal(space))
    return format("The %d modes of %s in each item of %s", space->points, basis_spelling(space->basis), domain);
  return format("%d %s in each item of %s", space->points, space->levels ? "levels" : "points", domain);
}

static const char *describe_domain(const space_info *domain) {
  if (domain->is_on_grid)
    return format("a grid of %d %s", domain->coordinate_dim, domain->coordinate_dim > 1 ? "axes" : "axis");
  if (is_on_set(domain)) return "the number of items";
  string_list shapes = {0};
  DG_EACH_SHAPE (shape, domain->shapes) PUSH(shapes, dg_shapes[shape].name);
  const string_list kinds = mesh_boundaries(domain);
  const char *without = is_surface(domain) ? "closed or periodic" : "periodic";
  return format("a %s of %s elements, %s%s", is_surface(domain) ? "surface" : "mesh", join_words(shapes),
                kinds.count ? "with boundaries of kind " : without, join_words(kinds));
}

static bool is_argument(const space_info *domain) {
  if (!domain->factors.count) return !domain->is_axis;
  return domain->is_on_grid && grid_with(domain->factors.items[0]) == domain;
}

static void declare_plan(text *out, MlirOperation module, const char *prefix) {
  text parameters = {0};
  text_print(
      out, "// A plan runs one call at a time. A call that fails returns a status, and dg_error() has the sentence.\n");
  text_print(out, "typedef struct %s_plan %s_plan;\n\n", prefix, prefix);
  text_print(out, "// Allocates all that the kernels need, for the current number of OpenMP threads.\n");
  EACH_OP (op, ir_body(module)) {
    const space_info *domain = space_declared_by(op);
    if (!domain || !is_domain(domain) || !is_argument(domain)) continue;
    text_print(out, "//   %s: %s\n", domain->name, describe_domain(domain));
    text_print(&parameters, "%s, ",
               c_parameter(domain->is_on_grid  ? "const dg_grid *"
                           : is_on_set(domain) ? "int64_t "
                                               : "const dg_mesh *",
                           domain->name));
  }
  text_print(out, "dg_status %s_create(%s%s_plan **plan);\n", prefix, text_string(&parameters), prefix);
  text_print(out, "\n// Ends the life of the plan and its spaces. NULL is ignored.\n");
  text_print(out, "void %s_destroy(%s_plan *plan);\n", prefix, prefix);
  EACH_OP (op, ir_body(module))
    if (declares_space(kind_of(op)) && !space_declared_by(op)->is_internal)
      text_print(out, "\n// %s.\nconst dg_space *%s(const %s_plan *plan);\n", describe_space(space_declared_by(op)),
                 c_name_of_space(module, symbol_name(op)), prefix);
}

static const char *c_type_of(const parameter *each, int real_bytes) {
  if (each->mode == MODE_VALUE) return "double ";
  const char *pointee = each->is_plain                   ? real_bytes == sizeof(float) ? "float" : "double"
                        : site_of_type(each->type).space ? "dg_field"
                                                         : "double";
  return format("%s%s *", each->mode == MODE_IN ? "const " : "", pointee);
}

// Prints the declaration as a comment, and returns the C parameters that follow the first.
static const char *describe_signature(text *out, const char *keyword, MlirOperation op, parameter_list parameters) {
  text list = {0};
  text_print(out, "\n");
  copy_comment(out, op);
  text_print(out, "// %s %s(", keyword, symbol_name(op));
  EACH (each, parameters) {
    const int components = components_of_type(each->type);
    text_print(out, "%s%s%s: %s%s%s", each == parameters.items ? "" : ", ",
               each->mode == MODE_VALUE ? "" : format("%s ", parameter_modes[each->mode]), each->name,
               site_spelling(site_of_type(each->type)), components > 1 ? format("[%d]", components) : "",
               each->is_plain ? " plain" : "");
    text_print(&list, ", %s", c_parameter(c_type_of(each, target_of(op).real_bytes), each->name));
  }
  text_print(out, ")\n");
  return text_string(&list);
}

static void declare_kernel(text *out, MlirOperation kernel, const char *prefix) {
  const char *list = describe_signature(out, "kernel", kernel, kernel_parameters(kernel));
  text_print(out, "dg_status %s(%s_plan *plan%s);\n", c_name_of_kernel(kernel), prefix, list);
}

static void declare_externs(text *out, MlirOperation module, const char *prefix) {
  const op_list functions = module_externs(module);
  if (!functions.count) return;
  text_print(out, "\n// You define the functions below. Each is given this context, at first NULL, and returns 0 if it "
                  "succeeds.\n");
  text_print(out, "void %s_plan_set_context(%s_plan *plan, void *context);\n", prefix, prefix);
  EACH (function, functions) {
    const char *list = describe_signature(out, "extern", *function, extern_parameters(*function));
    text_print(out, "int %s(void * /* context */%s);\n", symbol_name(*function), list);
  }
}

text write_header(MlirOperation module, const char *source_path) {
  const target machine = target_of(module);
  const char *prefix = machine.prefix;
  text out = {0};
  text_print(&out, "// Generated by dgc from %s, for %s in %s. Link with libdg.\n", harmless_in_comment(source_path),
             machine.gpu ? machine.gpu->name : machine.architecture, real_name(&machine));
  text_print(&out, "#ifndef DGC_MODULE_%s_H\n#define DGC_MODULE_%s_H\n\n#include <dg.h>\n\n", prefix, prefix);
  text_print(&out, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
  declare_plan(&out, module, prefix);
  EACH (kernel, module_kernels(module)) declare_kernel(&out, *kernel, prefix);
  declare_externs(&out, module, prefix);
  text_print(&out, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
  return out;
}
