// Keeps the ranks of a job from writing over each other's checkpoints. Ranks that share no field are unknown to each
// other, and may not all make the call, so they meet in the file: it records which rank wrote it, and when.
#pragma once

#include "checkpoint/handles.h"

// Starts as {0}.
typedef struct {
  bool is_rank; // whether a launcher started this process
  int rank;     // in the whole job
  double time;  // in seconds since 1970
  const char *lock_path;
  int lock;
} dg_claim;

// Raises if another rank is writing that path, or has written it during this run.
void dg_claim_path(dg_arena *arena, const char *path, dg_claim *claim);

void dg_release_claim(dg_claim *claim);
