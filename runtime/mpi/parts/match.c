// The two sides of a cut find each other at the home of their lowest vertex.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/alike.h"
#include "mpi/parts/part.h"

typedef struct {
  dg_far_side side;
  int64_t vertices[DG_MAX_FACE_VERTICES]; // their numbers, as a dg_node_sets has them
} letter;

dg_side_list dg_open_sides(dg_part *part) {
  const dg_draft *draft = &part->draft;
  dg_side_list sides = {0};
  for (int64_t e = 0; e < draft->elements.count; e++)
    for (int f = 0; f < dg_shapes[draft->elements.items[e].shape].face_count; f++)
      if (dg_draft_face(draft, (dg_draft_side){e, f})->neighbor == DG_NO_ELEMENT)
        DG_PUSH(&part->mail, sides, {part->ranks->rank, f, e, draft->elements.items[e].tag});
  return sides;
}

void dg_announce_matches(dg_part *part, dg_match_list found) {
  for (int64_t i = 0, count = found.count; i < count; i++) {
    dg_match match = found.items[i];
    found.items[i].rank = match.sides[0].rank;
    match.rank = match.sides[1].rank;
    if (match.rank != match.sides[0].rank) DG_PUSH(&part->mail, found, match);
  }
  DG_DELIVER(&part->mail, part->ranks, found);
  for (const dg_match *match = found.items; match < found.items + found.count; match++) {
    DG_PUSH(&part->draft.scratch, part->matches, *match);
    for (const dg_far_side *side = match->sides; side < match->sides + 2; side++)
      if (side->rank == part->ranks->rank) dg_draft_face(&part->draft, dg_own_side(*side))->neighbor = dg_across_cut(0);
  }
}

static letter letter_for(const dg_part *part, dg_far_side side) {
  int64_t vertices[DG_MAX_FACE_VERTICES];
  const int count = dg_side_vertices(&part->draft, dg_own_side(side), vertices);
  for (int v = 0; v < count; v++) vertices[v] = part->numbers.items[vertices[v]];
  letter made = {side};
  dg_add_node_set(&(dg_node_sets){DG_MAX_FACE_VERTICES, .nodes = made.vertices}, vertices, count);
  made.side.rank = dg_home_of(part->ranks, made.vertices[0]);
  return made;
}

static int compare_vertices(const letter *a, const letter *b) {
  return memcmp(a->vertices, b->vertices, sizeof a->vertices);
}

static int compare_letters(const void *left, const void *right) {
  const letter *a = left, *b = right;
  return compare_vertices(a, b) ? compare_vertices(a, b) : DG_COMPARE(a->side.tag, b->side.tag);
}

void dg_match_cut_faces(dg_part *part) {
  dg_arena_free(&part->mail);
  const dg_side_list sides = dg_open_sides(part);
  DG_LIST(letter) letters = {0};
  for (int64_t i = 0; i < sides.count; i++) DG_PUSH(&part->mail, letters, letter_for(part, sides.items[i]));
  DG_DELIVER(&part->mail, part->ranks, letters);

  qsort(letters.items, letters.count, sizeof(letter), compare_letters);
  dg_match_list found = {0};
  for (int64_t i = 0; i + 1 < letters.count; i++) {
    const letter *first = &letters.items[i];
    if (compare_vertices(first, first + 1)) continue;
    if (i + 2 < letters.count && !compare_vertices(first, first + 2))
      DG_REFUSE(&part->draft, DG_ERROR_MESH,
                "a face is shared by three elements: %" PRId64 ", %" PRId64 " and %" PRId64, first[0].side.tag,
                first[1].side.tag, first[2].side.tag);
    DG_PUSH(&part->mail, found, {.sides = {first[0].side, first[1].side}});
  }
  dg_announce_matches(part, found);
}
