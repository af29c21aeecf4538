// Running a program on a grid of blocks.
#pragma once

#include "cuda.h"
#include "machine/program.h"

typedef struct {
  const program *program;
  int device;
  unsigned grid[3], block[3];
  int64_t dynamic_shared_bytes;
  uint8_t *parameters;    // laid out as the program's variables say
  const char *stats_path; // or NULL
} launch;

// Returns the first fault, after describing it on standard error.
CUresult run_grid(const launch *l);
