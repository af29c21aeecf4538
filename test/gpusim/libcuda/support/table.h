// A hash table from strings to pointers. It starts as {0} and lives in an arena.
#pragma once

#include "base/arena.h"

typedef struct {
  struct table_entry *entries;
  size_t count, capacity;
} table;

// NULL if there is none.
void *table_get(const table *t, const char *key);

// Keeps `key`, without copying it.
void table_set(dg_arena *arena, table *t, const char *key, void *value);
