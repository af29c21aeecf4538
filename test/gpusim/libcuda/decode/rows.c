// PTX has a register for every value, and a row takes 256 bytes, so a large kernel's registers would not fit in the
// host's caches. Most live only within one stretch of code, from one join to the next, and those share a few rows.
#include "decode/decoder.h"

typedef struct {
  bool is_seen, is_brief;
  int stretch, last_use, row;
} lifetime;

typedef struct {
  program *program;
  lifetime *lifetimes;
  int *free_rows, free_count;
} allocator;

enum { MAX_OPERANDS = 1 + MAX_SOURCES + MAX_RESULTS };

// The instruction's virtual rows, those it reads first. Sets `*read_count`, and returns how many there are in all.
static int virtual_rows(instruction *in, int *rows[MAX_OPERANDS], int *read_count) {
  int count = 0;
  if (in->guard >= ROW_FIRST_FREE) rows[count++] = &in->guard;
  for (int i = 0; i < MAX_SOURCES; i++)
    if (in->sources[i] >= ROW_FIRST_FREE) rows[count++] = &in->sources[i];
  *read_count = count;
  for (int i = 0; i < MAX_RESULTS; i++)
    if (in->results[i] >= ROW_FIRST_FREE) rows[count++] = &in->results[i];
  return count;
}

// A register is brief if it appears in one stretch only, and first in a write that every lane there makes.
static void find_lifetimes(const allocator *a) {
  for (int pc = 0, stretch = 0; pc < a->program->code.count; pc++) {
    instruction *in = &a->program->code.items[pc];
    stretch += in->is_join;
    int *rows[MAX_OPERANDS], read_count;
    for (int i = 0, count = virtual_rows(in, rows, &read_count); i < count; i++) {
      lifetime *life = &a->lifetimes[*rows[i]];
      if (!life->is_seen) *life = (lifetime){true, i >= read_count && in->guard == ROW_NONE, stretch};
      life->is_brief &= life->stretch == stretch;
      life->last_use = pc;
    }
  }
}

static void rename_rows(allocator *a, int pc) {
  int *rows[MAX_OPERANDS], read_count;
  lifetime *lives[MAX_OPERANDS];
  const int count = virtual_rows(&a->program->code.items[pc], rows, &read_count);
  for (int i = 0; i < count; i++) {
    lifetime *life = lives[i] = &a->lifetimes[*rows[i]];
    if (life->row == ROW_NONE)
      life->row = life->is_brief && a->free_count ? a->free_rows[--a->free_count] : a->program->row_count++;
    *rows[i] = life->row;
  }
  for (int i = 0; i < count; i++) {
    if (!lives[i]->is_brief || lives[i]->last_use != pc) continue;
    a->free_rows[a->free_count++] = lives[i]->row;
    lives[i]->is_brief = false; // it may appear twice here
  }
}

void assign_rows(dg_arena *arena, program *p, int register_count) {
  allocator a = {p, DG_NEW(arena, lifetime, register_count), DG_NEW(arena, int, register_count)};
  p->row_count = ROW_FIRST_FREE;
  find_lifetimes(&a);
  for (int pc = 0; pc < p->code.count; pc++) rename_rows(&a, pc);
}
