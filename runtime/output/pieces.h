// A grid in pieces: a .vtu file for each rank that has elements, and the .pvtu file that lists them.
#pragma once

#include "output/whole_file.h"

typedef struct {
  const dg_ranks *ranks;
  dg_destination to; // of the list, which gets the extension .pvtu in place of .vtu or none
  const double *time;
  int64_t cell_count;                                        // this rank's
  void (*describe_arrays)(dg_writer *writer, void *context); // for the list
  void (*write_piece)(dg_writer *writer, void *context);     // as dg_write_whole_files calls it
  void *context;
} dg_pieces;

// No file takes its name until all are complete.
dg_status dg_write_pieces(const dg_pieces *pieces);

bool dg_is_pvtu(const char *path);
