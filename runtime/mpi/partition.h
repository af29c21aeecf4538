// Deals the elements of a whole mesh into parts of equal cost, with little between them.
#pragma once

#include "base/arena.h"
#include "mesh/mesh.h"

// Returns the part of each element. Parts are left empty only where there are too few elements to go round.
int *dg_partition_mesh(dg_arena *arena, const dg_mesh *mesh, int parts);
