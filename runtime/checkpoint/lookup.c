#include "checkpoint/lookup.h"

#include <stdlib.h>

// A row that has the tag, or an item that asks for it. They meet at the tag's home.
typedef struct {
  int rank;
  int64_t tag, row, item; // one of the last two is DG_NONE
} letter;

static int compare_letters(const void *left, const void *right) {
  const letter *a = left, *b = right;
  return a->tag != b->tag ? DG_COMPARE(a->tag, b->tag) : DG_COMPARE(a->item, b->item);
}

int64_t *dg_find_rows(dg_handles *handles, dg_open_table *tags, const dg_entry *entry, dg_shape shape) {
  dg_arena *arena = handles->arena;
  const dg_ranks *ranks = entry->ranks;
  const dg_rows *own = &entry->rows[shape];
  const int64_t share = dg_ceil_div(own->total, dg_rank_count(ranks)),
                first = DG_MIN(share * dg_own_rank(ranks), own->total), count = DG_MIN(share, own->total - first);
  int64_t *read = DG_NEW(arena, int64_t, count), *rows = DG_NEW(arena, int64_t, own->count);
  dg_read_rows(handles, tags, H5T_NATIVE_INT64, first, count, read);
  dg_check_table(handles, tags, ranks);

  DG_LIST(letter) letters = {DG_NEW(arena, letter, count + own->count), 0, count + own->count}, replies = {0};
  for (int64_t i = 0; i < count; i++)
    DG_PUSH(arena, letters, {dg_home_of(ranks, read[i]), read[i], first + i, DG_NONE});
  for (int64_t i = 0; i < own->count; i++) {
    const int64_t tag = entry->space->mesh->elements[own->items[i]].tag;
    DG_PUSH(arena, letters, {dg_home_of(ranks, tag), tag, DG_NONE, i});
  }
  DG_DELIVER(arena, ranks, letters);

  qsort(letters.items, letters.count, sizeof(letter), compare_letters);
  for (int64_t i = 0; i < letters.count; i++) {
    letter asking = letters.items[i];
    if (asking.item == DG_NONE) continue;
    if (i > 0 && letters.items[i - 1].tag == asking.tag) asking.row = letters.items[i - 1].row;
    DG_PUSH(arena, replies, asking);
  }
  DG_DELIVER(arena, ranks, replies);
  for (int64_t i = 0; i < replies.count; i++) rows[replies.items[i].item] = replies.items[i].row;
  return rows;
}
