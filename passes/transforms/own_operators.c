#include "transforms/own_operators.h"

#include <string.h>

#include "analysis/structure.h"
#include "sparse.h"
#include "support/text.h"
#include "transforms/editing.h"

// How one of the user's matrices is applied.
typedef struct {
  const char *structured; // the symbol of its factors; NULL if it is sparse
  sparse_matrix sparse;
} method;

// On a hex, a block of three factors is taken to have one for each axis.
static void keep_from_planes(dg_operator matrix, const dg_reference *from, const dg_reference *onto) {
  for (dg_block *block = matrix.blocks; block < matrix.blocks + matrix.block_count; block++) {
    const int planes = block->factors[2].rows;
    const bool follows_axes = matrix.block_count == 1 && from && onto &&
                              planes == from->factors[2].volume.points.rows &&
                              planes == onto->factors[2].volume.points.rows;
    if (block->factor_count == 3 && !follows_axes)
      block->factors[block->factor_count++] = dg_identity(&compiler_arena, 1);
  }
}

static method choose_method(MlirOperation op) {
  const space_info *from = find_space(op, site_of(ir_operand(op, 0)).space),
                   *onto = find_space(op, site_of(ir_result(op, 0)).space);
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
  if (shape == DG_HEX) keep_from_planes(matrix, from->references[shape], onto->references[shape]);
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
    set_placement(ir_definer(applied), placement_of(op));
    replace_value(result, applied);
    ir_erase(op);
  }
}
