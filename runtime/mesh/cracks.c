// Faces are joined by their nodes. Where nodes are unmerged or hanging, or regions overlap, faces are left open inside
// the domain, and would become walls along with the other faces in no group. So each such face sends probes a little
// way out, and none of them may land in an element. A group says that its faces are meant to be open, and they send
// none.
#include <inttypes.h>

#include "base/collective.h"
#include "mesh/locate.h"
#include "mesh/point_tree.h"

// A thinner slit than this many of an element's tolerances is taken for a crack.
static const double near_reach = 10;

// Nodes that hang on a curved face leave a pocket. The share of a face's shortest edge up to which one is looked for.
static const double far_reach = 0.15;

typedef enum { AT_CENTRE, BY_VERTEX, INTO_POCKET, ON_STRAY_FACET } probe_kind;

typedef struct {
  int rank; // as a letter
  probe_kind kind;
  int vertex_count, index;                     // of the vertex that it is by, or of the stray facet's group
  int64_t tag, vertices[DG_MAX_FACE_VERTICES]; // as the source numbers them
  dg_position start, position;
} probe;

typedef DG_LIST(probe) probe_list;

typedef struct {
  dg_draft *draft;
  dg_locator *locator;
  probe_list probes;

  int64_t element;               // the one in hand
  unsigned shared[DG_MAX_FACES]; // of each of its faces: the vertices that faces across a pocket have too
} search;

// Sending probes ------------------------------------------------------------------------------------------------------

static probe probe_from(const dg_draft *draft, const int64_t *vertices, int count) {
  probe made = {.vertex_count = count};
  for (int v = 0; v < count; v++) made.vertices[v] = dg_number_of(draft, vertices[v]);
  return made;
}

static void send(search *self, probe sent, dg_draft_side side, const double *s, double reach) {
  dg_position normal;
  sent.start = dg_point_on_side(self->locator, side, s, &normal);
  sent.position = dg_moved(sent.start, reach, normal);
  DG_PUSH(&self->draft->scratch, self->probes, sent);
}

static double shortest_edge(const dg_draft *draft, const int64_t *vertices, int count) {
  double least = INFINITY;
  for (int v = 0; v < count; v++) {
    const dg_position edge =
        dg_moved(draft->nodes.items[vertices[v]], -1, draft->nodes.items[vertices[(v + 1) % count]]);
    least = fmin(least, sqrt(dg_dot(edge, edge)));
  }
  return least;
}

// Two sides that follow one curve with different nodes overlap most by their vertices.
static void probe_side(search *self, dg_draft_side side) {
  const dg_draft *draft = self->draft;
  const dg_element *element = &draft->elements.items[side.element];
  const dg_shape_info *face = &dg_shapes[dg_shapes[element->shape].faces[side.face].shape];
  int64_t vertices[DG_MAX_FACE_VERTICES];
  const int count = dg_side_vertices(draft, side, vertices);
  probe sent = probe_from(draft, vertices, count);
  sent.tag = element->tag;
  double centre[2] = {0};
  for (int v = 0; v < count; v++)
    for (int a = 0; a < 2; a++) centre[a] += face->vertices[v][a] / count;
  const double reach = near_reach * dg_tolerance_of(draft, side.element);
  send(self, sent, side, centre, reach);
  if (count == 1) return;

  sent.kind = INTO_POCKET;
  send(self, sent, side, centre, far_reach * shortest_edge(draft, vertices, count));
  sent.kind = BY_VERTEX;
  for (sent.index = 0; sent.index < count; sent.index++) {
    const double *corner = face->vertices[sent.index];
    send(self, sent, side, (double[2]){0.95 * corner[0] + 0.05 * centre[0], 0.95 * corner[1] + 0.05 * centre[1]},
         reach);
  }
}

static void probe_stray_facet(search *self, const dg_facet *facet) {
  const int count = dg_shapes[facet->shape].vertex_count;
  probe sent = probe_from(self->draft, facet->vertices, count);
  sent.kind = ON_STRAY_FACET, sent.index = facet->group;
  for (int v = 0; v < count; v++)
    sent.position = dg_moved(sent.position, 1.0 / count, self->draft->nodes.items[facet->vertices[v]]);
  DG_PUSH(&self->draft->scratch, self->probes, sent);
}

static void send_probes(search *self) {
  const dg_draft *draft = self->draft;
  for (int64_t e = 0; e < draft->elements.count; e++)
    for (int f = 0; f < dg_shapes[draft->elements.items[e].shape].face_count; f++) {
      const dg_face *face = dg_draft_face(draft, (dg_draft_side){e, f});
      if (face->neighbor == DG_NO_ELEMENT && face->group == DG_NO_GROUP) probe_side(self, (dg_draft_side){e, f});
    }
  for (int64_t i = 0; i < draft->stray_facets.count; i++) probe_stray_facet(self, &draft->stray_facets.items[i]);
}

// Finding where they land ---------------------------------------------------------------------------------------------

// A curved element bulges past its nodes.
static dg_bounds bounds_of(dg_draft *draft, int64_t e) {
  const dg_element *element = &draft->elements.items[e];
  dg_bounds box = dg_no_bounds();
  for (int n = dg_layout_of(draft, element->shape, element->order)->nodes.rows - 1; n >= 0; n--)
    dg_include(&box, draft->nodes.items[dg_nodes_of(draft, e)[n]]);
  const dg_position sides = dg_moved(box.high, -1, box.low);
  const double bulge = element->order > 1 ? 0.125 : 1e-9;
  const dg_position margin =
      dg_moved(dg_moved((dg_position){0}, bulge, sides), dg_thickness_of(draft, e), (dg_position){{1, 1, 1}});
  return (dg_bounds){dg_moved(box.low, -1, margin), dg_moved(box.high, 1, margin)};
}

static const dg_point_tree *tree_of(dg_arena *arena, probe_list probes) {
  dg_tree_point *points = DG_NEW(arena, dg_tree_point, probes.count);
  for (int64_t i = 0; i < probes.count; i++) points[i] = (dg_tree_point){probes.items[i].position, &probes.items[i]};
  return dg_point_tree_create(arena, points, probes.count);
}

typedef struct {
  dg_arena *arena;
  int rank;
  probe_list letters;
} post;

static void address(void *context, const void *owner) {
  post *out = context;
  probe letter = *(const probe *)owner;
  letter.rank = out->rank;
  DG_PUSH(out->arena, out->letters, letter);
}

// Each probe goes to every rank that has it within the box round its elements.
static void post_probes(search *self, const dg_ranks *ranks) {
  dg_draft *draft = self->draft;
  dg_bounds *boxes = DG_NEW(&draft->scratch, dg_bounds, ranks->count), *own = &boxes[ranks->rank];
  *own = dg_no_bounds();
  for (int64_t e = 0; e < draft->elements.count; e++) {
    const dg_bounds box = bounds_of(draft, e);
    dg_include(own, box.low), dg_include(own, box.high);
  }
  dg_reduce_over(ranks, DG_SUM, (double *)boxes, ranks->count * (int)(sizeof *boxes / sizeof(double)));
  const dg_point_tree *tree = tree_of(&draft->scratch, self->probes);
  post out = {&draft->scratch};
  for (; out.rank < ranks->count; out.rank++) dg_visit_points(tree, &boxes[out.rank], address, &out);
  DG_DELIVER(&draft->scratch, ranks, out.letters);
  self->probes = out.letters;
}

static _Noreturn void refuse_crack(const search *self, const probe *landed) {
  dg_draft *draft = self->draft;
  DG_REFUSE(
      draft, DG_ERROR_MESH,
      "the face of element %" PRId64 " with %s is in no group and has no neighbour, but element %" PRId64
      " lies beyond it at %s: nodes there are unmerged or hanging, or elements overlap; make the mesh conform (in "
      "Gmsh, with Coherence or BooleanFragments), or put such faces in a group if they are a wall",
      landed->tag, dg_describe_numbers(draft, landed->vertices, landed->vertex_count),
      draft->elements.items[self->element].tag, dg_describe_position(draft, landed->start));
}

// As bits, which of the nodes have one of the numbers.
static unsigned nodes_among(const dg_draft *draft, const int64_t *nodes, int count, const int64_t *numbers,
                            int number_count) {
  unsigned found = 0;
  for (int n = 0; n < count; n++)
    for (int k = 0; k < number_count; k++) found |= (unsigned)(dg_number_of(draft, nodes[n]) == numbers[k]) << n;
  return found;
}

// Unlike a thin body, a pocket is closed at every vertex of the face that spans it.
static void note_pocket(search *self, const probe *landed) {
  const dg_draft *draft = self->draft;
  for (int f = 0; f < dg_shapes[draft->elements.items[self->element].shape].face_count; f++) {
    const dg_draft_side side = {self->element, f};
    if (dg_draft_face(draft, side)->neighbor != DG_NO_ELEMENT) continue;
    int64_t vertices[DG_MAX_FACE_VERTICES];
    const int count = dg_side_vertices(draft, side, vertices);
    self->shared[f] |= nodes_among(draft, vertices, count, landed->vertices, landed->vertex_count);
    if (self->shared[f] == (1U << count) - 1) refuse_crack(self, landed);
  }
}

// One that only repeats a boundary which has a group is no loss.
static void note_stray_facet(const search *self, const probe *landed, unsigned faces) {
  dg_draft *draft = self->draft;
  for (int f = 0; f < DG_MAX_FACES; f++)
    if (faces >> f & 1 && dg_draft_face(draft, (dg_draft_side){self->element, f})->group != DG_NO_GROUP) return;
  dg_group *group = &draft->groups.items[landed->index];
  if (group->fault) return;
  group->fault = DG_DRAFT_TEXT(draft,
                               "its face with %s lies in element %" PRId64
                               " at %s, but is the face of no element; embed it in the region's mesh",
                               dg_describe_numbers(draft, landed->vertices, landed->vertex_count),
                               draft->elements.items[self->element].tag, dg_describe_position(draft, landed->position));
}

// By a vertex that both sides have, any sharp edge is thin.
static void try_probe(void *context, const void *owner) {
  search *self = context;
  const probe *own = owner;
  const dg_draft *draft = self->draft;
  if (own->kind == BY_VERTEX || own->kind == INTO_POCKET) {
    const bool is_by_vertex = own->kind == BY_VERTEX;
    const bool shares = nodes_among(draft, dg_nodes_of(draft, self->element),
                                    dg_shapes[draft->elements.items[self->element].shape].vertex_count,
                                    &own->vertices[own->index], is_by_vertex ? 1 : own->vertex_count);
    if (shares == is_by_vertex) return;
  }
  unsigned faces;
  if (!dg_locate(self->locator, self->element, own->position, &faces)) return;
  if (own->kind == ON_STRAY_FACET)
    note_stray_facet(self, own, faces);
  else if (own->kind == INTO_POCKET)
    note_pocket(self, own);
  else
    refuse_crack(self, own);
}

void dg_check_for_cracks(dg_draft *draft, const dg_ranks *ranks) {
  search self = {draft, dg_locator_create(draft)};
  send_probes(&self);
  if (dg_reduced_over(ranks, DG_SUM, (double)self.probes.count) == 0) return;
  if (ranks) post_probes(&self, ranks);
  const dg_point_tree *tree = tree_of(&draft->scratch, self.probes);
  for (int64_t e = 0; e < draft->elements.count; e++) {
    self = (search){draft, self.locator, .element = e};
    const dg_bounds box = bounds_of(draft, e);
    dg_visit_points(tree, &box, try_probe, &self);
  }
}
