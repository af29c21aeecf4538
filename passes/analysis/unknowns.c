#include "analysis/unknowns.h"

static int root_of(int *parents, int unknown) {
  while (parents[unknown] != unknown) unknown = parents[unknown] = parents[parents[unknown]];
  return unknown;
}

grouping find_groups(const sparse_matrix *matrix) {
  const int count = sparse_row_count(matrix);
  int *parents = NEW(int, count);
  for (int row = 0; row < count; row++) parents[row] = row;
  for (int row = 0; row < count; row++)
    for (int k = matrix->starts.items[row]; k < matrix->starts.items[row + 1]; k++) {
      const int root = root_of(parents, matrix->columns.items[k]);
      parents[root] = root_of(parents, row);
    }
  int_list *of_root = NEW(int_list, count);
  for (int row = 0; row < count; row++) {
    int_list *group = &of_root[root_of(parents, row)];
    PUSH(*group, row);
  }
  grouping found = {0};
  for (int row = 0; row < count; row++) {
    if (of_root[row].count) PUSH(found.groups, of_root[row]);
    found.largest = DG_MAX(found.largest, (int)of_root[row].count);
  }
  return found;
}

int solve_work_points(MlirOperation solve) {
  const sparse_matrix matrix = sparse_matrix_of(solve);
  const int largest = find_groups(&matrix).largest;
  return largest * (largest + 1);
}

int64_t flops_of_solve(MlirOperation solve) {
  const sparse_matrix matrix = sparse_matrix_of(solve);
  const grouping found = find_groups(&matrix);
  int64_t flops = 0;
  EACH (group, found.groups) flops += 2 * group->count * group->count * (group->count + 3) / 3;
  return flops * components_of(ir_result(solve, 0));
}
