// What the two ways of emitting a pass of a dg.apply share.
#pragma once

#include "matrices/lines.h"
#include "to_openmp/epilogue.h"

// The components of a point lie side by side, so a pass sees them as more lines: `width` in all for each outer index.
typedef struct {
  const line_pass *pass;
  int width;
  value_list sources, targets; // each port's first vector, for the current outer index
  MlirValue outer;
  epilogue *finish; // takes the values in place of the targets; or NULL
} line_group;

// A register-tiled loop over a table of the matrix.
void emit_tiled_lines(step *s, const line_group *lines);
