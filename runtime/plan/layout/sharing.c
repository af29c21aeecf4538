// Points are joined face by face into sets. A set that reaches a cut takes the lowest label among its parts on all
// ranks, and the home of that label then tells each of them who the members are.
#include "plan/layout/sharing.h"

#include <stdlib.h>

#include "base/collective.h"

typedef struct {
  int rank; // as a letter
  int owner, point;
  int64_t label, tag, element;
  double weight;
} member;

typedef DG_LIST(member) member_list;

typedef struct {
  int rank;
  int64_t label;
} rumour;

typedef struct {
  dg_arena *arena;
  const dg_space *space;
  const dg_mesh *mesh;
  const dg_ranks *ranks;
  const double *weights;
  dg_sharing *out;
  int64_t *parents, *labels;        // [point]; a label counts only at the root of a set that is on a cut, and is not 0
  const int *nodes[DG_SHAPE_COUNT]; // [face point]
  const int *matches[DG_SHAPE_COUNT][DG_MAX_ORIENTATIONS];
} finder;

static int64_t root_of(const finder *self, int64_t point) {
  while (self->parents[point] != point) point = self->parents[point] = self->parents[self->parents[point]];
  return point;
}

static int points_of(const finder *self, int64_t element) {
  return dg_points_on_level(self->space, self->mesh->elements[element].shape);
}

// Faces ---------------------------------------------------------------------------------------------------------------

static int points_on_face(const finder *self, int64_t element, int face) {
  const int *starts = self->space->references[self->mesh->elements[element].shape]->face_start;
  return starts[face + 1] - starts[face];
}

static int64_t point_on_face(const finder *self, int64_t element, int face, int point) {
  const dg_shape shape = self->mesh->elements[element].shape;
  return self->out->first_points[element] +
         self->nodes[shape][self->space->references[shape]->face_start[face] + point];
}

// [point]: its number on the other side; on a cut, on the leading side.
static const int *match_across(finder *self, int64_t element, int face) {
  const dg_shape shape = dg_shapes[self->mesh->elements[element].shape].faces[face].shape;
  const int orientation = dg_face_of(self->mesh, element, face)->orientation,
            **match = &self->matches[shape][orientation];
  if (!*match)
    *match = dg_match_face_points(self->arena, shape, dg_points_of_face(self->arena, shape, &self->space->recipe),
                                  orientation);
  return *match;
}

static void join_across(finder *self, int64_t element, int index) {
  const dg_face *face = dg_face_of(self->mesh, element, index);
  if (face->neighbor < element) return;
  const int *match = match_across(self, element, index);
  for (int p = 0; p < points_on_face(self, element, index); p++) {
    const int64_t a = root_of(self, point_on_face(self, element, index, p)),
                  b = root_of(self, point_on_face(self, face->neighbor, face->face, match[p]));
    self->parents[DG_MAX(a, b)] = DG_MIN(a, b);
  }
}

// Cuts ----------------------------------------------------------------------------------------------------------------

typedef struct {
  int rank;
  int64_t root;
} cut_point;

typedef DG_LIST(cut_point) cut_points;

// In an order that the rank on the other side has too.
static cut_points list_cut_points(finder *self) {
  const dg_domain *domain = self->space->domain;
  cut_points all = {0};
  for (int64_t cut = 0, peer = 0; cut < domain->cut_count; cut++) {
    peer += cut == self->mesh->partition->peers[peer].end_cut;
    const dg_side side = domain->cuts[cut];
    const int64_t element = dg_element_in_lane(domain, side.shape, side.pack, side.lane), first = all.count;
    const int count = points_on_face(self, element, side.face), *match = match_across(self, element, side.face);
    for (int p = 0; p < count; p++) DG_PUSH(self->arena, all, {self->mesh->partition->peers[peer].rank});
    for (int p = 0; p < count; p++)
      all.items[first + match[p]].root = root_of(self, point_on_face(self, element, side.face, p));
  }
  return all;
}

// Carries the lowest labels over one more cut. Returns whether any rank has learnt of a lower one.
static bool spread_labels(const finder *self, cut_points points) {
  DG_LIST(rumour) letters = {DG_NEW(self->arena, rumour, points.count), points.count, points.count};
  for (int64_t i = 0; i < points.count; i++)
    letters.items[i] = (rumour){points.items[i].rank, self->labels[points.items[i].root]};
  DG_DELIVER(self->arena, self->ranks, letters);
  bool has_changed = false;
  for (int64_t i = 0; i < points.count; i++) {
    int64_t *label = &self->labels[points.items[i].root];
    has_changed |= letters.items[i].label < *label;
    *label = DG_MIN(*label, letters.items[i].label);
  }
  return dg_reduced_over(self->ranks, DG_MAXIMUM, has_changed) > 0;
}

static void label_sets_on_cuts(finder *self) {
  const cut_points points = list_cut_points(self);
  const int64_t first = dg_starts_over(self->arena, self->ranks, self->space->size)[self->out->rank];
  for (int64_t i = 0; i < points.count; i++) self->labels[points.items[i].root] = 1 + first + points.items[i].root;
  while (spread_labels(self, points)) continue;
}

static int compare_members(const void *left, const void *right) {
  const member *a = left, *b = right;
  if (a->label != b->label) return DG_COMPARE(a->label, b->label);
  if (a->tag != b->tag) return DG_COMPARE(a->tag, b->tag);
  if (a->owner != b->owner) return DG_COMPARE(a->owner, b->owner);
  return a->element != b->element ? DG_COMPARE(a->element, b->element) : DG_COMPARE(a->point, b->point);
}

static int size_of_set(member_list all, int64_t first) {
  int count = 1;
  while (first + count < all.count && all.items[first + count].label == all.items[first].label) count++;
  return count;
}

static bool is_first_of_its_rank(const member *set, int k) {
  for (int earlier = 0; earlier < k; earlier++)
    if (set[earlier].owner == set[k].owner) return false;
  return true;
}

// From this rank's members of the sets on cuts, to all their members.
static member_list meet_members(const finder *self, member_list own) {
  DG_DELIVER(self->arena, self->ranks, own);
  qsort(own.items, own.count, sizeof(member), compare_members);
  member_list replies = {0};
  for (int64_t first = 0, count = 0; first < own.count; first += count) {
    const member *set = &own.items[first];
    count = size_of_set(own, first);
    for (int k = 0; k < count; k++)
      for (int m = 0, end = is_first_of_its_rank(set, k) ? (int)count : 0; m < end; m++) {
        DG_PUSH(self->arena, replies, set[m]);
        replies.items[replies.count - 1].rank = set[k].owner;
      }
  }
  DG_DELIVER(self->arena, self->ranks, replies);
  return replies;
}

// The result ----------------------------------------------------------------------------------------------------------

static void add_set(const finder *self, const member *set, int count) {
  dg_sharing *out = self->out;
  dg_sharers *made = DG_COPY(self->arena, (dg_sharers){DG_NEW(self->arena, dg_sharer, count), count});
  double total = 0;
  for (int k = 0; k < count; k++) {
    const bool is_own = set[k].owner == out->rank;
    total += set[k].weight;
    made->items[k] = (dg_sharer){is_own ? set[k].element : out->trades[set[k].owner].received++, set[k].point,
                                 set[k].owner, set[k].weight / total};
    if (is_own) out->of_point[out->first_points[set[k].element] + set[k].point] = made;
  }
  for (int k = 0; k < count; k++)
    for (int m = 0; set[k].owner != out->rank && is_first_of_its_rank(set, k) && m < count; m++)
      if (set[m].owner == out->rank) DG_PUSH(self->arena, out->trades[set[k].owner].sent, made->items[m]);
}

// A point, in a list of its set that starts at the root.
typedef struct {
  int64_t element, next; // the second is 0 at the end, since a root is the lowest point of its set
} link;

static const link *link_sets(const finder *self) {
  link *links = DG_NEW(self->arena, link, self->space->size);
  for (int64_t e = 0, point = 0; e < self->mesh->element_count; e++)
    for (int p = 0; p < points_of(self, e); p++, point++) {
      const int64_t root = root_of(self, point);
      links[point] = (link){e, links[root].next};
      if (root != point) links[root].next = point;
    }
  return links;
}

static void list_members(const finder *self, const link *links, int64_t root, member_list *list) {
  const int64_t label = self->labels[root];
  int64_t point = root;
  do {
    const int64_t element = links[point].element;
    DG_PUSH(self->arena, *list,
            {dg_home_of(self->ranks, label), self->out->rank, (int)(point - self->out->first_points[element]), label,
             self->mesh->elements[element].tag, element, self->weights ? self->weights[point] : 1});
    point = links[point].next;
  } while (point);
}

// Returns this rank's members of the sets on cuts, which it leaves out.
static member_list add_own_sets(const finder *self) {
  const link *links = link_sets(self);
  member_list on_cuts = {0}, set = {0};
  for (int64_t root = 0; root < self->space->size; root++) {
    if (self->labels[root]) list_members(self, links, root, &on_cuts);
    if (self->labels[root] || self->parents[root] != root || !links[root].next) continue;
    set.count = 0;
    list_members(self, links, root, &set);
    qsort(set.items, set.count, sizeof(member), compare_members);
    add_set(self, set.items, (int)set.count);
  }
  return on_cuts;
}

const dg_sharing *dg_find_sharing(dg_arena *arena, const dg_space *space, const double *weights) {
  const dg_mesh *mesh = space->domain->mesh;
  finder self = {arena,
                 space,
                 mesh,
                 dg_ranks_of(mesh),
                 weights,
                 DG_NEW(arena, dg_sharing, 1),
                 DG_NEW(arena, int64_t, space->size),
                 DG_NEW(arena, int64_t, space->size)};
  int64_t *first_points = DG_NEW(arena, int64_t, mesh->element_count);
  for (int64_t e = 1; e < mesh->element_count; e++) first_points[e] = first_points[e - 1] + points_of(&self, e - 1);
  *self.out = (dg_sharing){dg_own_rank(self.ranks), first_points, DG_NEW(arena, const dg_sharers *, space->size),
                           DG_NEW(arena, dg_trade, dg_rank_count(self.ranks))};
  DG_EACH_SHAPE (shape, space->domain->shapes) self.nodes[shape] = dg_nodes_of_faces(arena, space->references[shape]);
  for (int64_t point = 0; point < space->size; point++) self.parents[point] = point;
  for (int64_t e = 0; e < mesh->element_count; e++)
    for (int face = 0; face < dg_shapes[mesh->elements[e].shape].face_count; face++) join_across(&self, e, face);
  label_sets_on_cuts(&self);
  const member_list far = meet_members(&self, add_own_sets(&self));
  for (int64_t first = 0; first < far.count; first += size_of_set(far, first))
    add_set(&self, &far.items[first], size_of_set(far, first));
  return self.out;
}
