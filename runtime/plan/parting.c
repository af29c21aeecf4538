#include "plan/parting.h"

#include <string.h>

#include "base/collective.h"

typedef struct {
  dg_arena *arena, *scratch;
  const dg_mesh *mesh;
  dg_mesh *view;
  int *chosen;
} parting;

dg_face *dg_own_faces(dg_arena *arena, const dg_mesh *mesh, dg_mesh *view) {
  if (view->faces == mesh->faces)
    view->faces = memcpy(DG_NEW(arena, dg_face, mesh->face_count), mesh->faces, mesh->face_count * sizeof(dg_face));
  return view->faces;
}

static int foremost(const dg_group *groups, int a, int b) {
  if (a == DG_NO_GROUP || b == DG_NO_GROUP) return DG_MAX(a, b);
  if (dg_group_precedes(&groups[a], &groups[b])) return a;
  return dg_group_precedes(&groups[b], &groups[a]) ? b : DG_MIN(a, b);
}

// `far_group` is what the other side has chosen.
static void part_side(const parting *self, int64_t face, int far_group) {
  dg_own_faces(self->arena, self->mesh, self->view)[face] = (dg_face){DG_NO_ELEMENT, DG_NO_GROUP};
  if (!self->mesh->faces[face].is_periodic)
    self->chosen[face] = foremost(self->mesh->groups, self->chosen[face], far_group);
}

static void part_own_faces(const parting *self) {
  const dg_mesh *mesh = self->mesh;
  for (const dg_label *label = mesh->labels; label < mesh->labels + mesh->label_count; label++) {
    const dg_face *face = &mesh->faces[label->face];
    if (face->neighbor < 0 || self->chosen[label->face] == DG_NO_GROUP) continue;
    const int64_t far = mesh->elements[face->neighbor].first_face + face->face;
    part_side(self, far, self->chosen[label->face]);
    part_side(self, label->face, self->chosen[far]);
  }
}

// Cuts ----------------------------------------------------------------------------------------------------------------

typedef struct {
  int rank, group;
  int64_t place; // among the cuts between the two ranks
} letter;

static int64_t first_cut(const dg_partition *partition, int peer) {
  return peer ? partition->peers[peer - 1].end_cut : 0;
}

static const int64_t *faces_on_cuts(const parting *self) {
  const dg_mesh *mesh = self->mesh;
  int64_t *faces = DG_NEW(self->scratch, int64_t, first_cut(mesh->partition, mesh->partition->peer_count));
  for (int64_t f = 0; f < mesh->face_count; f++)
    if (dg_is_cut(&mesh->faces[f])) faces[dg_cut_number(&mesh->faces[f])] = f;
  return faces;
}

// The cuts that remain keep their order, on both ranks.
static void renumber_cuts(const parting *self, const int64_t *faces) {
  const dg_partition *given = self->mesh->partition;
  dg_partition *left = self->view->partition = DG_NEW(self->arena, dg_partition, 1);
  *left = (dg_partition){given->ranks, given->shapes, 0, DG_NEW(self->arena, dg_peer, given->peer_count)};
  int64_t count = 0;
  for (int p = 0; p < given->peer_count; p++) {
    for (int64_t cut = first_cut(given, p); cut < given->peers[p].end_cut; cut++)
      if (dg_is_cut(&self->view->faces[faces[cut]]))
        dg_own_faces(self->arena, self->mesh, self->view)[faces[cut]].neighbor = dg_across_cut(count++);
    if (count > first_cut(left, left->peer_count))
      left->peers[left->peer_count++] = (dg_peer){given->peers[p].rank, count};
  }
}

// Only one of the two ranks may know that a face is in a group.
static void part_cut_faces(const parting *self) {
  const dg_partition *partition = self->mesh->partition;
  const int64_t *faces = faces_on_cuts(self);
  DG_LIST(letter) letters = {0};
  for (int p = 0; p < partition->peer_count; p++)
    for (int64_t first = first_cut(partition, p), cut = first; cut < partition->peers[p].end_cut; cut++) {
      if (self->chosen[faces[cut]] == DG_NO_GROUP) continue;
      DG_PUSH(self->scratch, letters, {partition->peers[p].rank, self->chosen[faces[cut]], cut - first});
      part_side(self, faces[cut], DG_NO_GROUP);
    }
  if (dg_reduced_over(partition->ranks, DG_SUM, (double)letters.count) == 0) return;
  DG_DELIVER(self->scratch, partition->ranks, letters);
  for (int64_t i = 0, p = 0; i < letters.count; i++) {
    while (partition->peers[p].rank != letters.items[i].rank) p++;
    part_side(self, faces[first_cut(partition, (int)p) + letters.items[i].place], letters.items[i].group);
  }
  renumber_cuts(self, faces);
}

dg_mesh *dg_part_faces(dg_arena *arena, dg_arena *scratch, const dg_mesh *mesh, int *chosen) {
  parting self = {arena, scratch, mesh, DG_COPY(arena, *mesh)};
  self.chosen = chosen;
  part_own_faces(&self);
  if (mesh->partition) part_cut_faces(&self);
  return self.view;
}
