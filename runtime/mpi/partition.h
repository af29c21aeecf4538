// Deals the elements of a whole mesh into parts of equal cost, with little between them.
#pragma once

#include "base/arena.h"
#include "mesh/mesh.h"

// A mesh is dealt before any program is known, so these are for a typical one: the time that an element takes in the
// Navier-Stokes equations at P = 3. Only shapes of one dimension are comparable.
extern const int dg_shape_costs[DG_SHAPE_COUNT];

// Returns the part of each element. Parts are left empty only where there are too few elements to go round.
int *dg_partition_mesh(dg_arena *arena, const dg_mesh *mesh, int parts);
