// A series never writes over the steps of an earlier run. They move into a new folder beside it, such as flow.old1,
// with a .pvd file that lists them.
#pragma once

#include "base/arena.h"

typedef struct {
  const char *path, *stem; // of the .pvd file, and that without its extension
  int64_t first;           // the steps from this one on are to go
} dg_older_steps;

// Makes the folder and its .pvd file. Returns the folder, or NULL if there is nothing to keep.
const char *dg_list_older_steps(dg_arena *arena, dg_older_steps steps);

void dg_move_older_steps(dg_arena *arena, dg_older_steps steps, const char *folder);
