// Tags name elements across ranks and in checkpoints, where no two may be alike.
#include <stdlib.h>

#include "base/collective.h"
#include "mesh/mesh.h"

typedef struct {
  int rank;
  int64_t tag;
} claim;

static int compare_claims(const void *left, const void *right) {
  const claim *a = left, *b = right;
  return a->tag != b->tag ? DG_COMPARE(a->tag, b->tag) : DG_COMPARE(a->rank, b->rank);
}

void dg_check_tags(dg_arena *arena, const dg_ranks *ranks, const char *source, const dg_element *elements,
                   int64_t count, const char *why) {
  DG_LIST(claim) claims = {DG_NEW(arena, claim, count), count, count};
  for (int64_t e = 0; e < count; e++) claims.items[e] = (claim){dg_home_of(ranks, elements[e].tag), elements[e].tag};
  DG_DELIVER(arena, ranks, claims);
  qsort(claims.items, claims.count, sizeof(claim), compare_claims);
  for (int64_t i = 1; i < claims.count; i++) {
    const claim a = claims.items[i - 1], b = claims.items[i];
    if (a.tag != b.tag) continue;
    if (a.rank == b.rank)
      dg_raise(DG_ERROR_MESH, "%s: two elements have the tag %lld, but %s", source, (long long)a.tag, why);
    dg_raise(DG_ERROR_MESH, "%s: ranks %d and %d both have an element with the tag %lld, but %s", source, a.rank,
             b.rank, (long long)a.tag, why);
  }
}
