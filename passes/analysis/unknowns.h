// The groups of unknowns that a dg.solve falls into, each of which is a small dense system.
#pragma once

#include "sparse.h"

typedef struct {
  LIST(int_list) groups; // of unknowns
  int largest;
} grouping;

grouping find_groups(const sparse_matrix *matrix);

// The points of work space that it needs.
int solve_work_points(MlirOperation solve);
int64_t flops_of_solve(MlirOperation solve);
