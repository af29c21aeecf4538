// The processes that share a mesh, and all that libdg asks of them. dg-mpi supplies the functions, so that libdg itself
// links without MPI.
#pragma once

#include <stddef.h>

#include "abi/module.h"

typedef struct dg_ranks dg_ranks;

// Messages that are set up once and then exchanged many times. It lives as long as its ranks.
typedef struct dg_channel dg_channel;

// The same stretch of two buffers: one goes to a rank, and the other comes from one.
typedef struct {
  int to, from;
  size_t offset, bytes;
} dg_message;

struct dg_ranks {
  int rank, count;
  int rank_on_machine;
  bool takes_device_memory;

  // Every rank calls these.
  dg_status (*duplicate)(const dg_ranks *ranks, dg_ranks **copy); // whose messages never meet the original's
  void (*release)(dg_ranks *ranks);
  dg_status (*agree)(const dg_ranks *ranks, dg_status own); // the status and sentence of the first rank that failed
  dg_status (*reduce)(const dg_ranks *ranks, dg_reduction reduction, double *values, int count);
  dg_status (*broadcast)(const dg_ranks *ranks, void *bytes, size_t count); // from the first rank
  // The first trades one number with each rank. In the second, a rank's bytes run from its start to the next one.
  dg_status (*trade_counts)(const dg_ranks *ranks, const int64_t *outgoing, int64_t *incoming);
  dg_status (*trade)(const dg_ranks *ranks, const char *outgoing, const int64_t *outgoing_starts, char *incoming,
                     const int64_t *incoming_starts);

  dg_status (*send)(const dg_ranks *ranks, int to, const void *bytes, size_t count);
  dg_status (*receive)(const dg_ranks *ranks, int from, void *bytes, size_t count);

  // Peers open their channels in the same order. Opening sends nothing, and raises if it fails.
  dg_channel *(*open)(dg_ranks *ranks, const dg_message *messages, int count, const char *outgoing, char *incoming);
  dg_status (*start)(dg_channel *channel);
  dg_status (*advance)(dg_channel *channel); // without waiting
  dg_status (*finish)(dg_channel *channel);
};

// NULL stands for a process by itself.
static inline dg_status dg_agree(const dg_ranks *ranks, dg_status own) {
  return ranks ? ranks->agree(ranks, own) : own;
}
static inline int dg_own_rank(const dg_ranks *ranks) { return ranks ? ranks->rank : 0; }
static inline int dg_rank_count(const dg_ranks *ranks) { return ranks ? ranks->count : 1; }
