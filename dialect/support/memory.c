#include "support/memory.h"

#include <string.h>

#include "support/table.h"

dg_arena compiler_arena;
static table memos; // topic -> table

table *memo_table(const char *topic) {
  void **own = table_slot(&memos, topic, strlen(topic));
  return *own ? *own : (*own = NEW(table, 1));
}

void release_compiler_memory(void) {
  dg_arena_free(&compiler_arena);
  memos = (table){0};
}

dg_arena begin_scratch_memory(void) {
  const dg_arena outer = compiler_arena;
  compiler_arena = (dg_arena){0};
  return outer;
}

void end_scratch_memory(dg_arena outer) {
  dg_arena_free(&compiler_arena);
  compiler_arena = outer;
}
