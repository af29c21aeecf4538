// Finds each element's neighbours. Faces are told by their nodes, not by where they are, so a periodic mesh that is one
// element thick is no special case.
#include <inttypes.h>

#include "mesh/alike.h"
#include "mesh/periodic.h"

// The faces of all elements, and then the facets.
static dg_node_sets list_faces(dg_draft *draft, int64_t *owners) {
  dg_node_sets sets =
      dg_node_sets_create(&draft->scratch, 1 << (draft->dim - 1), draft->face_count + draft->facets.count);
  for (int64_t e = 0; e < draft->elements.count; e++)
    for (int f = 0; f < dg_shapes[draft->elements.items[e].shape].face_count; f++) {
      int64_t vertices[DG_MAX_FACE_VERTICES];
      owners[sets.count] = e;
      draft->faces[sets.count] = (dg_face){.neighbor = DG_NO_ELEMENT, .group = DG_NO_GROUP};
      dg_add_node_set(&sets, vertices, dg_side_vertices(draft, (dg_draft_side){e, f}, vertices));
    }
  for (int64_t i = 0; i < draft->facets.count; i++) {
    const dg_facet *facet = &draft->facets.items[i];
    dg_add_node_set(&sets, facet->vertices, dg_shapes[facet->shape].vertex_count);
  }
  return sets;
}

static dg_draft_side side_of(const dg_draft *draft, const int64_t *owners, int64_t face) {
  return (dg_draft_side){owners[face], (int)(face - draft->elements.items[owners[face]].first_face)};
}

// First of all, as two of any three elements at a face also overlap, which says less.
static void refuse_crowded_faces(dg_draft *draft, const int64_t *owners, const int64_t *firsts) {
  const dg_element *elements = draft->elements.items;
  for (int64_t f = 0; f < draft->face_count; f++) {
    if (firsts[f] == f) continue;
    dg_face *first = &draft->faces[firsts[f]];
    if (first->neighbor != DG_NO_ELEMENT)
      DG_REFUSE(draft, DG_ERROR_MESH, "%s is shared by three elements: the others are %" PRId64 " and %" PRId64,
                dg_describe_side(draft, side_of(draft, owners, firsts[f])), elements[first->neighbor].tag,
                elements[owners[f]].tag);
    first->neighbor = owners[f];
  }
}

static void join_equal_faces(dg_draft *draft, const int64_t *owners, const int64_t *firsts) {
  for (int64_t f = 0; f < draft->face_count; f++) {
    if (firsts[f] == f) continue;
    const dg_draft_side a = side_of(draft, owners, firsts[f]), b = side_of(draft, owners, f);
    if (!dg_join(draft, a, b, NULL))
      DG_REFUSE(draft, DG_ERROR_MESH, "%s has the vertices of a face of element %" PRId64 ", but not its shape",
                dg_describe_side(draft, a), draft->elements.items[b.element].tag);
  }
}

// A face that is in several groups takes the one that comes first: a periodic one, else the smallest with a name.
static int64_t *order_groups(dg_draft *draft) {
  int64_t *precedence = DG_NEW(&draft->scratch, int64_t, draft->groups.count);
  for (int64_t i = 0; i < draft->facets.count; i++)
    if (draft->facets.items[i].group != DG_NO_GROUP) precedence[draft->facets.items[i].group]++;
  for (int g = 0; g < draft->groups.count; g++) {
    precedence[g] += draft->groups.items[g].faces_elsewhere;
    if (draft->groups.items[g].is_unnamed) precedence[g] += draft->facets.count;
    if (dg_is_periodic_name(draft->groups.items[g].name)) precedence[g] = 0;
  }
  return precedence;
}

static void label_boundary(dg_draft *draft, const int64_t *faces_of_facets) {
  const int64_t *precedence = order_groups(draft);
  for (int64_t i = 0; i < draft->facets.count; i++) {
    const dg_facet *facet = &draft->facets.items[i];
    if (faces_of_facets[i] >= draft->face_count) {
      if (draft->allows_stray_facets) continue;
      DG_REFUSE(draft, DG_ERROR_MESH, "the boundary face with %s is the face of no element",
                dg_describe_nodes(draft, facet->vertices, dg_shapes[facet->shape].vertex_count));
    }
    dg_face *face = &draft->faces[faces_of_facets[i]];
    if (face->neighbor != DG_NO_ELEMENT) continue;
    draft->face_entities[faces_of_facets[i]] = facet->entity;
    if (facet->group != DG_NO_GROUP &&
        (face->group == DG_NO_GROUP || precedence[facet->group] < precedence[face->group]))
      face->group = facet->group;
  }
}

void dg_connect_faces(dg_draft *draft) {
  draft->faces = DG_NEW(&draft->kept, dg_face, draft->face_count);
  draft->face_entities = DG_NEW(&draft->scratch, int, draft->face_count);
  int64_t *owners = DG_NEW(&draft->scratch, int64_t, draft->face_count);
  const int64_t *firsts = dg_first_alike(&draft->scratch, list_faces(draft, owners), draft->nodes.count);
  refuse_crowded_faces(draft, owners, firsts);
  join_equal_faces(draft, owners, firsts);
  label_boundary(draft, firsts + draft->face_count);
}
