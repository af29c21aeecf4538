// Keeps each node at one position on all the ranks that have it.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "mpi/parts/part.h"

typedef struct {
  int rank;
  int64_t node, number, priority;
  dg_position position;
} letter;

static int compare_letters(const void *left, const void *right) {
  const letter *a = left, *b = right;
  if (a->number != b->number) return DG_COMPARE(a->number, b->number);
  if (a->priority != b->priority) return DG_COMPARE(a->priority, b->priority);
  return a->rank != b->rank ? DG_COMPARE(a->rank, b->rank) : DG_COMPARE(a->node, b->node);
}

// Each copy goes to the rank that is home to its number, so no rank needs to know which others have the node.
bool dg_share_nodes(dg_part *part, int64_t *priorities) {
  dg_position *positions = part->draft.nodes.items;
  dg_arena_free(&part->mail);
  DG_LIST(letter) letters = {0};
  DG_RESERVE(&part->mail, letters, part->numbers.count);
  for (int64_t n = 0; n < part->numbers.count; n++) {
    const int64_t number = part->numbers.items[n];
    DG_PUSH(&part->mail, letters, {dg_home_of(part->ranks, number), n, number, priorities[n], positions[n]});
  }
  DG_DELIVER(&part->mail, part->ranks, letters);

  qsort(letters.items, letters.count, sizeof(letter), compare_letters);
  DG_LIST(letter) replies = {0};
  bool has_changed = false;
  for (const letter *own = letters.items, *best = own; own < letters.items + letters.count; own++) {
    if (own->number != best->number) best = own;
    if (own == best) continue;
    has_changed |= own->priority != best->priority;
    DG_PUSH(&part->mail, replies, {own->rank, own->node, own->number, best->priority, best->position});
  }
  DG_DELIVER(&part->mail, part->ranks, replies);

  for (const letter *reply = replies.items; reply < replies.items + replies.count; reply++)
    positions[reply->node] = reply->position, priorities[reply->node] = reply->priority;
  return dg_reduced_over(part->ranks, DG_MAXIMUM, has_changed) > 0;
}

// Numbers -------------------------------------------------------------------------------------------------------------

static int compare_numbered(const void *left, const void *right) {
  const dg_numbered_node *a = left, *b = right;
  return a->number != b->number ? DG_COMPARE(a->number, b->number) : DG_COMPARE(a->node, b->node);
}

static void sort_numbers(dg_part *part) {
  dg_draft *draft = &part->draft;
  part->given_nodes = draft->nodes.count;
  part->by_number = DG_NEW(&draft->scratch, dg_numbered_node, part->given_nodes);
  DG_RESERVE(&draft->scratch, part->numbers, part->given_nodes);
  for (int64_t n = 0; n < part->given_nodes; n++) {
    DG_PUSH(&draft->scratch, part->numbers, draft->node_tags ? draft->node_tags[n] : n);
    part->by_number[n] = (dg_numbered_node){part->numbers.items[n], n};
  }
  draft->node_tags = part->numbers.items;
  qsort(part->by_number, part->given_nodes, sizeof *part->by_number, compare_numbered);
}

int64_t dg_node_numbered(dg_part *part, int64_t number, dg_position position) {
  int64_t low = 0;
  for (int64_t high = part->given_nodes; low < high;) {
    const int64_t middle = low + (high - low) / 2;
    if (part->by_number[middle].number < number)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < part->given_nodes && part->by_number[low].number == number) return part->by_number[low].node;
  dg_draft *draft = &part->draft;
  DG_PUSH(&draft->scratch, draft->nodes, position);
  DG_PUSH(&draft->scratch, part->numbers, number);
  draft->node_tags = part->numbers.items;
  return draft->nodes.count - 1;
}

static void find_pairs(dg_part *part, dg_draft_link *link) {
  int64_t *nodes = DG_NEW(&part->draft.scratch, int64_t, 2 * link->pair_count);
  for (int64_t i = 0; i < 2 * link->pair_count; i++)
    nodes[i] = dg_node_numbered(part, link->pairs[i], (dg_position){0});
  link->pairs = nodes;
}

static void merge_repeated_nodes(dg_part *part) {
  dg_draft *draft = &part->draft;
  int64_t *firsts = DG_NEW(&part->mail, int64_t, part->given_nodes);
  for (const dg_numbered_node *own = part->by_number, *first = own; own < part->by_number + part->given_nodes; own++) {
    if (own->number != first->number) first = own;
    firsts[own->node] = first->node;
  }
  for (int64_t i = 0; i < draft->connectivity.count; i++)
    draft->connectivity.items[i] = firsts[draft->connectivity.items[i]];
  for (int64_t i = 0; i < draft->facets.count; i++) {
    dg_facet *facet = &draft->facets.items[i];
    for (int v = 0; v < dg_shapes[facet->shape].vertex_count; v++) facet->vertices[v] = firsts[facet->vertices[v]];
  }
}

// Positions -----------------------------------------------------------------------------------------------------------

static void refuse_far_moves(dg_draft *draft, const dg_position *given) {
  for (int64_t e = 0; e < draft->elements.count; e++) {
    const dg_element *element = &draft->elements.items[e];
    const int64_t *nodes = dg_nodes_of(draft, e);
    for (int n = 0; n < dg_layout_of(draft, element->shape, element->order)->nodes.rows; n++) {
      const dg_position own = given[nodes[n]], agreed = draft->nodes.items[nodes[n]];
      if (dg_distance(own, agreed) > 0 && dg_distance(own, agreed) > dg_tolerance_of(draft, e))
        DG_REFUSE(draft, DG_ERROR_MESH,
                  "%s lies at %s in element %" PRId64 ", and at %s in another; is its number the same on all ranks?",
                  dg_describe_nodes(draft, &nodes[n], 1), dg_describe_position(draft, own), element->tag,
                  dg_describe_position(draft, agreed));
    }
  }
}

void dg_unite_nodes(dg_part *part) {
  enum { IN_AN_ELEMENT, UNUSED, ONLY_NAMED };
  dg_draft *draft = &part->draft;
  sort_numbers(part);
  for (int64_t l = 0; l < draft->links.count; l++) find_pairs(part, &draft->links.items[l]);
  int64_t *priorities = DG_NEW(&draft->scratch, int64_t, draft->nodes.count);
  for (int64_t n = 0; n < draft->nodes.count; n++) priorities[n] = n < part->given_nodes ? UNUSED : ONLY_NAMED;
  for (int64_t i = 0; i < draft->connectivity.count; i++) priorities[draft->connectivity.items[i]] = IN_AN_ELEMENT;

  dg_position *given = DG_NEW(&draft->scratch, dg_position, draft->nodes.count);
  for (int64_t n = 0; n < draft->nodes.count; n++) given[n] = draft->nodes.items[n];
  dg_share_nodes(part, priorities);
  refuse_far_moves(draft, given);
  for (int64_t n = part->given_nodes; n < draft->nodes.count; n++)
    if (priorities[n] == ONLY_NAMED)
      dg_raise(DG_ERROR_ARGUMENT, "%s: a periodic pair has %s, which no rank has", draft->caller,
               dg_describe_nodes(draft, &n, 1));
  merge_repeated_nodes(part);
}

// A chain of ties may cross many ranks, and each exchange carries its leader over one more.
static void pull_ties_through_ranks(dg_part *part, int64_t *leaders) {
  do dg_pull_ties(&part->draft, leaders);
  while (dg_share_nodes(part, leaders));
}

void dg_close_shared_seams(dg_part *part) {
  dg_draft *draft = &part->draft;
  int64_t *leaders = DG_NEW(&draft->scratch, int64_t, draft->nodes.count);
  memcpy(leaders, part->numbers.items, draft->nodes.count * sizeof *leaders);
  double counts[] = {(double)draft->ties.count, (double)draft->uneven_seams.count};
  dg_reduce_over(part->ranks, DG_SUM, counts, 2);
  if (counts[0] > 0) pull_ties_through_ranks(part, leaders);
  for (int order = 1; counts[1] > 0 && order < DG_MAX_GEOMETRY_ORDER; order++) {
    dg_close_uneven_seams(draft, order, leaders);
    pull_ties_through_ranks(part, leaders);
  }
}
