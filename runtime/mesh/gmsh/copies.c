// `Periodic Surface` in two dimensions, or `Periodic Volume` in three, meshes one region as the image of another. Gmsh
// then also links each face of the one to that of the other. Those links say nothing of periodicity, as an element and
// its image lie on the same side of them.
#include <stdlib.h>
#include <string.h>

#include "mesh/gmsh/file.h"

typedef struct {
  int64_t nodes[2];
} pair;

typedef struct {
  DG_LIST(const dg_gmsh_link *) links;
  DG_LIST(pair) pairs; // of the links that have no transform, sorted
} copies;

static int compare_pairs(const void *left, const void *right) { return memcmp(left, right, sizeof(pair)); }

static copies list_copies(const dg_gmsh_file *file, int dim) {
  copies found = {0};
  for (int64_t l = 0; l < file->links.count; l++) {
    const dg_gmsh_link *link = &file->links.items[l];
    if (link->dim != dim) continue;
    DG_PUSH(file->arena, found.links, link);
    for (int64_t p = 0; !link->has_transform && p < link->pair_count; p++)
      DG_PUSH(file->arena, found.pairs, {{link->pairs[2 * p], link->pairs[2 * p + 1]}});
  }
  if (found.pairs.count) qsort(found.pairs.items, found.pairs.count, sizeof(pair), compare_pairs);
  return found;
}

static bool has_same_transform(const dg_gmsh_link *a, const dg_gmsh_link *b) {
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 4; column++)
      if (fabs(a->transform[row][column] - b->transform[row][column]) > 1e-9 * fabs(a->transform[row][column]))
        return false;
  return a->has_transform && b->has_transform;
}

static bool has_all_pairs(const copies *all, const dg_gmsh_link *link) {
  if (!all->pairs.count || !link->pair_count) return false;
  for (int64_t p = 0; p < link->pair_count; p++)
    if (!bsearch(&link->pairs[2 * p], all->pairs.items, all->pairs.count, sizeof(pair), compare_pairs)) return false;
  return true;
}

// Pairs are the weaker sign: the far sides of two mirror images may well be periodic.
static bool is_rim(const copies *all, const dg_gmsh_link *link) {
  for (int64_t c = 0; c < all->links.count; c++)
    if (has_same_transform(link, all->links.items[c])) return true;
  return !link->has_transform && has_all_pairs(all, link);
}

bool *dg_gmsh_find_rims(const dg_gmsh_file *file, int dim) {
  const copies all = list_copies(file, dim);
  bool *rims = DG_NEW(file->arena, bool, file->links.count);
  for (int64_t l = 0; l < file->links.count; l++)
    rims[l] = file->links.items[l].dim == dim - 1 && is_rim(&all, &file->links.items[l]);
  return rims;
}
