// What the two ways of writing a pass of a dg.apply line by line share.
#pragma once

#include "matrices/lines.h"
#include "to_loops/writer.h"

typedef LIST(real_ref) ref_list;

// The components of a point lie side by side, so a pass sees them as more lines: `width` in all for each outer index.
typedef struct {
  const line_pass *pass;
  int width;
  ref_list sources, targets; // each port's first real, for the current outer index
} line_group;

// A register-tiled loop over a table of the matrix.
void write_tiles(emitter *e, const line_group *lines);
