// Acts on a schedule's `gemm`: multiplies an operator out, and makes it a call to the library's GEMM. The call takes
// whole fields in the plain layout, where all the items together are one matrix. Each component has a call of its own.
#include "caller.h"
#include "editing.h"
#include "matrices.h"
#include "matrices/legendre.h"
#include "passes.h"
#include "support/text.h"

enum { MOST_ENTRIES = 1 << 22 };

static int points_of(MlirOperation op, MlirValue field) {
  return point_count(op, site_of(field), __builtin_ctz(space_of(op, field)->shapes));
}

static bool is_named(MlirOperation op, const char *name) {
  if (kind_of(op) == OP_OPERATOR && operator_name_of(op) == name) return true;
  return mlirOperationGetNumResults(op) && name_of(ir_result(op, 0)) == name;
}

static const char *obstacle_to_gemm(MlirOperation op) {
  const bool is_transfer = kind_of(op) == OP_INTERP || kind_of(op) == OP_PROJECT;
  if (kind_of(op) != OP_OPERATOR && !(is_transfer && space_of(op, ir_result(op, 0))->basis.dim))
    return "it is not an 'operator', nor an 'interp' or 'project' of a modal basis";
  const space_info *from = space_of(op, ir_operand(op, 0)), *onto = space_of(op, ir_result(op, 0));
  if (from->is_stacked) return "it acts on each level of a stacked space";
  if (from->domain != onto->domain)
    return format("it goes from %s to another set, %s", from->domain->name, onto->domain->name);
  if ((int64_t)points_of(op, ir_operand(op, 0)) * points_of(op, ir_result(op, 0)) > MOST_ENTRIES)
    return format("its matrix would have more than %d entries", MOST_ENTRIES);
  return obstacle_to_plain(op, site_of(ir_operand(op, 0)));
}

static dg_matrix matrix_of(MlirOperation op) {
  const space_info *from = space_of(op, ir_operand(op, 0)), *onto = space_of(op, ir_result(op, 0));
  if (kind_of(op) == OP_OPERATOR)
    return dg_operator_dense(&compiler_arena, operator_of(op, 0, __builtin_ctz(from->shapes)));
  const axis_product by_axes = transfer_between(from, onto, onto);
  const sparse_matrix sparse = multiplied_out(&by_axes);
  const dg_matrix dense = dg_zeros(&compiler_arena, points_of(op, ir_result(op, 0)), points_of(op, ir_operand(op, 0)));
  for (int row = 0; row < dense.rows; row++)
    for (int at = sparse.starts.items[row]; at < sparse.starts.items[row + 1]; at++)
      dg_row(dense, row)[sparse.columns.items[at]] = sparse.values.items[at];
  return dense;
}

static MlirOperation declare_gemm(MlirOperation op, const char *subject) {
  const char *name = unused_symbol(op, format("gemm.%s", subject));
  const builder at = ir_before(parent_of(op));
  return build_gemm(&at, name, matrix_of(op), site_of(ir_operand(op, 0)), site_of(ir_result(op, 0)));
}

static void replace_by_calls(MlirOperation op, const char *subject) {
  const MlirOperation function = declare_gemm(op, subject);
  const MlirValue input = ir_operand(op, 0), result = ir_result(op, 0);
  const builder at = ir_before(op);
  const bool is_whole = components_of(input) == 1 && !is_view(kind_of(ir_definer(input)));
  formula terms = {.location = at.location};
  term_list components = {0};
  MlirValue product = {0};
  for (int c = 0; c < components_of(input); c++) {
    const term *one = term_input(&terms, input, c);
    const MlirValue x = is_whole ? input : build_single_map(&at, site_of(input), (term_list){&one, 1});
    product = ir_result(build_extern_call(&at, function, VALUES(x), (MlirOperation){0}), 0);
    set_name(product, format("%s(...)", symbol_name(function)));
    PUSH(components, term_input(&terms, product, 0));
  }
  replace_value(result, components.count == 1 ? product : build_single_map(&at, site_of(result), components));
  ir_erase(op);
}

static void act_on(MlirOperation kernel, const hint *wish) {
  op_list named = {0};
  EACH_OP (op, ir_body(kernel))
    if (is_named(op, wish->subject)) PUSH(named, op);
  const char *obstacle = named.count ? NULL : "it takes no work of its own, or nothing uses it";
  EACH (op, named) {
    const char *reason = obstacle_to_gemm(*op);
    if (reason)
      obstacle = reason;
    else
      replace_by_calls(*op, wish->subject);
  }
  if (obstacle)
    hint_refuse(wish, "%s", obstacle);
  else
    hint_meet(wish);
}

static void run(MlirOperation kernel) {
  erase_dead_ops(kernel);
  EACH (wish, kernel_hints(kernel))
    if (wish->topic == HINT_GEMM && !wish->settled) act_on(kernel, wish);
}

const pass call_gemm_pass = {"dg-call-gemm", "Send operators to the library's GEMM, as the schedule asks",
                             .needs = MATHEMATICAL, .rewrite = run};
