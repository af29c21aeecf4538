#include "transforms/expand_operators/own_operators.h"

#include <string.h>

#include "analysis/planes.h"
#include "editing.h"
#include "matrices/structure.h"
#include "sparse.h"
#include "support/text.h"

// How one of the user's matrices is applied.
typedef struct {
  const char *structured; // the symbol of its factors; NULL if it is sparse
  sparse_matrix sparse;
} method;

// A block of three factors is taken to have one for each axis, and so may go plane by plane. This gives a block that
// form if it keeps within planes, and takes it from one that only seems to.
static void line_up_with_planes(dg_operator matrix, int planes) {
  for (dg_block *block = matrix.blocks; block < matrix.blocks + matrix.block_count; block++) {
    const dg_matrix slowest = block->factors[block->factor_count - 1];
    const bool has_planes = matrix.block_count == 1 && planes;
    if (has_planes && block->factor_count == 2 && slowest.rows == planes * planes && dg_is_identity(slowest))
      block->factors[1] = block->factors[block->factor_count++] = dg_identity(&compiler_arena, planes);
    else if (block->factor_count == 3 && !(has_planes && slowest.rows == planes))
      block->factors[block->factor_count++] = dg_identity(&compiler_arena, 1);
  }
}

static method choose_method(MlirOperation op) {
  const space_info *from = space_of(op, ir_operand(op, 0)), *onto = space_of(op, ir_result(op, 0));
  const dg_shape shape = __builtin_ctz(from->shapes);
  const char *symbol = matrices_of(op).items[0], *name = operator_name_of(op);
  matrix_table found = {0};
  const dg_operator matrix = found.of_shape[shape] = find_structure(operator_of(op, 0, shape));
  if (is_cheaper_as_sparse(matrix)) {
    const sparse_matrix sparse = sparse_from_dense(dg_operator_dense(&compiler_arena, matrix));
    kernel_note(parent_of(op), "%s is applied as a sparse matrix of %lld non-zeros", name,
                (long long)sparse.columns.count);
    return (method){.sparse = sparse};
  }
  kernel_note(parent_of(op), "%s is applied as %s", name, describe_structure(matrix));
  line_up_with_planes(matrix, planes_of_space(from) == planes_of_space(onto) ? planes_of_space(from) : 0);
  return (method){declare_matrix(op, format("%s.factors", symbol), &found)};
}

void expand_own_operators(MlirOperation kernel) {
  table methods = {0};
  EACH_OP (op, ir_body(kernel)) {
    if (kind_of(op) != OP_OPERATOR) continue;
    const MlirValue input = ir_operand(op, 0), result = ir_result(op, 0);
    const char *const key[] = {matrices_of(op).items[0], site_of(input).space, site_of(result).space};
    void **known = TABLE_SLOT(&methods, key);
    if (!*known) *known = memcpy(NEW(method, 1), (method[]){choose_method(op)}, sizeof(method));
    method *how = *known;
    const builder at = ir_before(op);
    const MlirValue applied =
        how->structured
            ? build_matrix_sum(&at, OP_APPLY, (string_list){&how->structured, 1}, VALUES(input), site_of(result))
            : build_sparse(&at, OP_SPARSE, &how->sparse, input, (MlirValue){0}, site_of(result));
    if (how->structured) set_own_matrix(ir_definer(applied), true);
    set_placement(ir_definer(applied), placement_of(op));
    replace_value(result, applied);
    ir_erase(op);
  }
}
