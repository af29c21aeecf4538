#include "transforms/expand_operators/own_operators.h"

#include <string.h>

#include "analysis/planes.h"
#include "editing.h"
#include "matrices/structure.h"
#include "sparse.h"
#include "support/text.h"

// How one of the user's matrices is applied.
typedef struct {
  dg_operator structured; // it has no blocks if it is sparse
  const char *symbol;     // of that, once it is declared
  sparse_matrix sparse;
} method;

// A product of three factors shows that the points on either side of it make an array with three axes.
static void learn_axes(dg_operator matrix, const space_info *from, const space_info *onto) {
  const dg_matrix *f = matrix.blocks->factors;
  if (matrix.block_count != 1 || matrix.blocks->factor_count != 3) return;
  suggest_axes(from, (point_axes){3, {f[0].columns, f[1].columns, f[2].columns}});
  suggest_axes(onto, (point_axes){3, {f[0].rows, f[1].rows, f[2].rows}});
}

// A block of three factors is taken to have one for each axis, and so may go plane by plane. This gives a block that
// form if it keeps within planes, and takes it from one that only seems to.
static void line_up_with_planes(dg_operator matrix, const space_info *from, const space_info *onto) {
  const int own = planes_of_space(from), planes = matrix.block_count == 1 && own == planes_of_space(onto) ? own : 0;
  for (dg_block *block = matrix.blocks; block < matrix.blocks + matrix.block_count; block++) {
    const dg_matrix slowest = block->factors[block->factor_count - 1];
    const bool spans_planes = planes && slowest.rows > planes && slowest.rows % planes == 0;
    if (block->factor_count == 2 && spans_planes && dg_is_identity(slowest)) {
      block->factors[1] = dg_identity(&compiler_arena, slowest.rows / planes);
      block->factors[block->factor_count++] = dg_identity(&compiler_arena, planes);
    } else if (block->factor_count == 3 && slowest.rows != planes) {
      block->factors[block->factor_count++] = dg_identity(&compiler_arena, 1);
    }
  }
}

static method choose_method(MlirOperation op) {
  const space_info *from = space_of(op, ir_operand(op, 0)), *onto = space_of(op, ir_result(op, 0));
  const dg_operator given = operator_of(op, 0, __builtin_ctz(from->shapes)), found = find_structure(given);
  // The factors that were found may have fewer axes than those that were written, since identities merge.
  learn_axes(given, from, onto), learn_axes(found, from, onto);
  if (is_cheaper_as_sparse(found)) {
    const sparse_matrix sparse = sparse_from_dense(dg_operator_dense(&compiler_arena, found));
    kernel_note(parent_of(op), "%s is applied as a sparse matrix of %lld non-zeros", operator_name_of(op),
                (long long)sparse.columns.count);
    return (method){.sparse = sparse};
  }
  kernel_note(parent_of(op), "%s is applied as %s", operator_name_of(op), describe_structure(found));
  return (method){found};
}

static method *method_of(MlirOperation op, table *methods) {
  const char *const key[] = {matrices_of(op).items[0], site_of(ir_operand(op, 0)).space,
                             site_of(ir_result(op, 0)).space};
  void **known = TABLE_SLOT(methods, key);
  if (!*known) *known = COPY(choose_method(op));
  return *known;
}

static MlirValue apply(MlirOperation op, method *how) {
  const MlirValue input = ir_operand(op, 0), result = ir_result(op, 0);
  const builder at = ir_before(op);
  if (!how->structured.block_count)
    return build_sparse(&at, OP_SPARSE, &how->sparse, input, (MlirValue){0}, site_of(result));
  if (!how->symbol) {
    line_up_with_planes(how->structured, space_of(op, input), space_of(op, result));
    matrix_table factors = {0};
    factors.of_shape[__builtin_ctz(space_of(op, input)->shapes)] = how->structured;
    how->symbol = declare_matrix(op, format("%s.factors", matrices_of(op).items[0]), &factors);
  }
  const MlirValue sum = build_matrix_sum(&at, OP_APPLY, (string_list){&how->symbol, 1}, VALUES(input), site_of(result));
  set_own_matrix(ir_definer(sum), true);
  return sum;
}

void expand_own_operators(MlirOperation kernel) {
  const op_list operators = ops_of_kind(kernel, OP_OPERATOR);
  table methods = {0};
  // Every matrix has its say on the axes before any is lined up with them.
  EACH (op, operators) method_of(*op, &methods);
  EACH (op, operators) replace_op(*op, apply(*op, method_of(*op, &methods)));
}
