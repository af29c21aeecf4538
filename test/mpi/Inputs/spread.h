// What the tests on several ranks share.
#pragma once

#include <dg_mpi.h>

#include "Inputs/samples.h"

static int rank, rank_count;

static inline void start_mpi(void) {
  int provided;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
}

static inline double over_ranks(MPI_Op operation, double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return own;
}

static inline void expect_one_sentence(void) {
  char first[1024];
  snprintf(first, sizeof first, "%s", dg_error());
  MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
  if (strcmp(first, dg_error()) != 0) FAIL("rank 0 has \"%s\", and rank %d \"%s\"", first, rank, dg_error());
}

#define EXPECT_ERROR_ON_ALL(call, status, words) (EXPECT_ERROR(call, status, words), expect_one_sentence())
