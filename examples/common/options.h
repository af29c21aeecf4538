// The command line that all the examples share.
#pragma once

#include <stdbool.h>

typedef struct {
  const char *about;
  const char *mesh; // a Gmsh file, or NULL for the example's own mesh
  int cells;
  double end, cfl;
  const char *picture;
  const char *series; // or NULL for none
  int frames;
  int stages;        // of a time step, if they are not those of march.h
  const char *items; // what --cells counts, in an example that has no mesh and so no --cfl or --series either
  bool is_on_grid;   // and so has those two after all
  bool is_steady;    // and so has no --end
  bool can_restart;  // or else the rest is not offered
  const char *checkpoint, *restart; // or NULL
  int checkpoint_steps, most_steps; // the second is 0 for no limit
} options;

// Returns `defaults` as changed by the command line. Exits after --help, or a mistake.
options read_options(int argc, char **argv, options defaults);
