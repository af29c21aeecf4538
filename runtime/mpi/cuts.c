#include "mpi/cuts.h"

#include <stdlib.h>

static int compare_cuts(const void *left, const void *right) {
  const dg_cut *a = left, *b = right;
  return a->peer != b->peer ? DG_COMPARE(a->peer, b->peer) : DG_COMPARE(a->key, b->key);
}

void dg_number_cuts(dg_arena *arena, dg_cut *cuts, int64_t count, dg_partition *partition) {
  if (count) qsort(cuts, count, sizeof *cuts, compare_cuts);
  DG_LIST(dg_peer) peers = {0};
  for (int64_t c = 0; c < count; c++) {
    cuts[c].face->neighbor = dg_across_cut(c);
    if (c + 1 == count || cuts[c + 1].peer != cuts[c].peer) DG_PUSH(arena, peers, {cuts[c].peer, c + 1});
  }
  partition->peers = peers.items;
  partition->peer_count = (int)peers.count;
}
