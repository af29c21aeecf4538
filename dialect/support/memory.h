// The compiler's memory: zeroed, and kept until the process ends. Running out raises to the guard in main.
#pragma once

#include "base/arena.h"

extern dg_arena compiler_arena;

// The table for a topic, such as "reflections", of results that depend on nothing but their keys. It is in the arena.
struct table *memo_table(const char *topic);

// Frees the arena with its memos, so that one process can compile program after program, as a fuzzer does.
void release_compiler_memory(void);

// What is allocated between these two is freed by the second, so nothing that outlives it may grow meanwhile.
dg_arena begin_scratch_memory(void);
void end_scratch_memory(dg_arena outer);

#define NEW(type, count) DG_NEW(&compiler_arena, type, count)
#define COPY(...) DG_COPY(&compiler_arena, __VA_ARGS__)
#define LIST(type) DG_LIST(type)
#define PUSH(list, ...) DG_PUSH(&compiler_arena, list, __VA_ARGS__)

// Runs over a list that does not change its length meanwhile; `item` points to each entry. The outer loop runs once, to
// hold the list, which may so be the result of a call.
#define EACH(item, list)                                                                                               \
  for (__typeof__(list) item##_all = (list), *item##_held = &item##_all; item##_held; item##_held = NULL)              \
    for (__typeof__ (&item##_all.items[0])(item) = item##_all.items;                                                   \
         (item) && (item) < item##_all.items + item##_all.count; (item)++)

typedef LIST(int) int_list;
typedef LIST(const char *) string_list;
