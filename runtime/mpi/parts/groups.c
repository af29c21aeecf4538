// A rank may have no face of a group, and must still know it: dg_mesh_map_boundary is called on all ranks alike.
#include <string.h>

#include "mpi/parts/part.h"

typedef struct {
  int rank;
  char character;
} letter;

// Adds the groups of all the others to those of the first rank.
static void collect_names(dg_part *part) {
  dg_draft *draft = &part->draft;
  DG_LIST(letter) letters = {0};
  for (int g = 0; g < draft->groups.count; g++)
    for (size_t i = 0, length = strlen(draft->groups.items[g].name); i <= length; i++)
      DG_PUSH(&part->mail, letters, {0, draft->groups.items[g].name[i]});
  DG_DELIVER(&part->mail, part->ranks, letters);
  char *names = DG_NEW(&draft->scratch, char, letters.count);
  for (int64_t i = 0; i < letters.count; i++) names[i] = letters.items[i].character;
  for (const char *name = names; name < names + letters.count; name += strlen(name) + 1)
    dg_draft_group_named(draft, name);
}

// The draft counts this rank's own when it labels its faces.
static void count_faces_elsewhere(dg_part *part, const double *own) {
  dg_draft *draft = &part->draft;
  double *all = memcpy(DG_NEW(&part->mail, double, draft->groups.count), own, draft->groups.count * sizeof *own);
  dg_reduce_over(part->ranks, DG_SUM, all, (int)draft->groups.count);
  for (int g = 0; g < draft->groups.count; g++) draft->groups.items[g].size = (int64_t)(all[g] - own[g]);
}

void dg_unite_groups(dg_part *part) {
  dg_draft *draft = &part->draft;
  collect_names(part);
  const dg_group *own = draft->groups.items;
  int64_t count = draft->groups.count;
  dg_broadcast(part->ranks, &count, sizeof count);
  DG_RESERVE(&draft->scratch, draft->groups, count);
  draft->groups.count = count;
  for (int g = 0; g < count; g++)
    draft->groups.items[g].name =
        dg_broadcast_text(&draft->scratch, part->ranks, part->ranks->rank ? NULL : own[g].name);

  double *sizes = DG_NEW(&part->mail, double, count);
  for (int64_t i = 0; i < draft->facets.count; i++) {
    dg_facet *facet = &draft->facets.items[i];
    if (facet->group == DG_NO_GROUP) continue;
    facet->group = dg_draft_group_named(draft, own[facet->group].name);
    sizes[facet->group]++;
  }
  count_faces_elsewhere(part, sizes);
}
