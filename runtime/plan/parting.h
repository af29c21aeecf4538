// Parts the two sides of interior and periodic faces, so that each is a boundary. The given mesh stays as it is.
#pragma once

#include "mesh/mesh.h"

// Returns a view of the mesh in which a face is parted if either side has a group in `chosen[face]`. The two sides of
// an interior face are left with the same entry there. All ranks call this, under dg_collectively.
dg_mesh *dg_part_faces(dg_arena *arena, dg_arena *scratch, const dg_mesh *mesh, int *chosen);

// The view's faces, to be changed. They are copied the first time.
dg_face *dg_own_faces(dg_arena *arena, const dg_mesh *mesh, dg_mesh *view);
