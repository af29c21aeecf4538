// VTK's Lagrange cells, in the node order of VTK 9.
//
// VTK has no Lagrange pyramid, so a pyramid is a hex whose top is collapsed into the apex. In those coordinates the
// pyramid's rational functions are polynomials of the same order, and nothing is lost.
#pragma once

#include "element/matrix.h"
#include "element/shape.h"

uint8_t dg_lagrange_cell_type(dg_shape shape);
int dg_lagrange_cell_size(dg_shape shape, int order);

// The node that comes at that place in the connectivity of a file of version 1.0, the last that meshio opens. There two
// edges of a hex have traded places, and VTK trades them back as it reads.
int dg_lagrange_node_in_file(dg_shape shape, int order, int place);

// The reference coordinates [node][dim] of the cell's nodes.
dg_matrix dg_lagrange_cell_nodes(dg_arena *arena, dg_shape shape, int order);
