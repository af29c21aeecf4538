// Numbers the faces on a rank's cuts as mesh/mesh.h wants them.
#pragma once

#include "base/arena.h"
#include "mesh/mesh.h"

typedef struct {
  int peer;
  int64_t key; // the same on both sides, and not that of another face between the two ranks
  dg_face *face;
} dg_cut;

// Sorts the cuts, sets the `neighbor` of their faces, and fills in the partition's peers.
void dg_number_cuts(dg_arena *arena, dg_cut *cuts, int64_t count, dg_partition *partition);
