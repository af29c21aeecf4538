// dg_ranks (base/ranks.h) on an MPI communicator of its own, whose errors are returned.
#pragma once

#include <mpi.h>

#include "base/ranks.h"

typedef struct {
  dg_ranks ranks; // stays first
  MPI_Comm comm;
  MPI_Request *requests; // two for each rank
  dg_channel *channels;  // the newest first
  int channel_count;
} dg_communicator;

enum { DG_PLAIN_TAG, DG_FIRST_CHANNEL_TAG, DG_TAG_COUNT = 32768 }; // as many as every MPI library has

// All ranks of `comm` call this. Messages name `caller`.
dg_status dg_open_ranks(const char *caller, MPI_Comm comm, dg_ranks **ranks);

dg_status dg_mpi_status(int code, const char *function);
dg_status dg_mpi_is_running(void);

// A field or a plan may well outlive MPI_Finalize, and MPI would end the program for a call after that.
#define DG_MPI(function, ...) (dg_mpi_is_running() ? DG_ERROR_MPI : dg_mpi_status(function(__VA_ARGS__), #function))

// channel.c
dg_channel *dg_open_channel(dg_ranks *ranks, const dg_message *messages, int count, const char *outgoing,
                            char *incoming);
dg_status dg_start_channel(dg_channel *channel);
dg_status dg_advance_channel(dg_channel *channel);
dg_status dg_finish_channel(dg_channel *channel);
void dg_close_channels(dg_communicator *owner, bool is_running);
