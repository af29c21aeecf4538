// A channel is a persistent receive and a persistent send for each peer.
#include <limits.h>
#include <stdlib.h>

#include "base/error.h"
#include "mpi/communicator.h"

struct dg_channel {
  dg_channel *next;
  int count;
  MPI_Request *requests; // the receives, and then the sends
};

dg_channel *dg_open_channel(dg_ranks *ranks, const dg_message *messages, int count, const char *outgoing,
                            char *incoming) {
  dg_communicator *owner = (dg_communicator *)ranks;
  dg_channel *channel = malloc(sizeof *channel + 2 * sizeof(MPI_Request) * count);
  if (!channel) dg_raise(DG_ERROR_MEMORY, "out of memory: could not allocate the requests of a halo");
  *channel = (dg_channel){owner->channels, .requests = (MPI_Request *)(channel + 1)};
  owner->channels = channel;

  // Tags that come round again do no harm, since peers start their channels in the same order.
  const int tag = DG_FIRST_CHANNEL_TAG + owner->channel_count++ % (DG_TAG_COUNT - DG_FIRST_CHANNEL_TAG);
  for (const dg_message *m = messages; m < messages + count; m++, channel->count++) {
    if (m->bytes > INT_MAX)
      dg_raise(DG_ERROR_UNSUPPORTED, "a halo for rank %d has %zu bytes, which is more than one MPI message holds",
               m->from, m->bytes);
    dg_raise_on_failure(DG_MPI(MPI_Recv_init, incoming + m->offset, (int)m->bytes, MPI_BYTE, m->from, tag, owner->comm,
                               &channel->requests[channel->count]));
  }
  for (const dg_message *m = messages; m < messages + count; m++, channel->count++)
    dg_raise_on_failure(DG_MPI(MPI_Send_init, outgoing + m->offset, (int)m->bytes, MPI_BYTE, m->to, tag, owner->comm,
                               &channel->requests[channel->count]));
  return channel;
}

dg_status dg_start_channel(dg_channel *channel) { return DG_MPI(MPI_Startall, channel->count, channel->requests); }

dg_status dg_advance_channel(dg_channel *channel) {
  int is_done = 0;
  return DG_MPI(MPI_Testall, channel->count, channel->requests, &is_done, MPI_STATUSES_IGNORE);
}

dg_status dg_finish_channel(dg_channel *channel) {
  return DG_MPI(MPI_Waitall, channel->count, channel->requests, MPI_STATUSES_IGNORE);
}

void dg_close_channels(dg_communicator *owner, bool is_running) {
  while (owner->channels) {
    dg_channel *channel = owner->channels;
    owner->channels = channel->next;
    for (int r = 0; is_running && r < channel->count; r++) MPI_Request_free(&channel->requests[r]);
    free(channel);
  }
}
