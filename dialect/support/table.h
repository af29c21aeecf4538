// A hash table from strings of bytes to pointers. A table starts as {0}, and copies its keys.
#pragma once

#include "support/memory.h"

typedef struct {
  struct table_entry *entries;
  size_t count, capacity;
} table;

// NULL if the key is absent.
void *table_find(const table *in, const void *key, size_t size);

// Where the key's value is kept; a new one is NULL. Valid until the next key is added.
void **table_slot(table *in, const void *key, size_t size);

// The same, for a key that is a variable without padding, such as a pointer or an MLIR handle.
#define TABLE_FIND(in, key) table_find(in, &(key), sizeof(key))
#define TABLE_SLOT(in, key) table_slot(in, &(key), sizeof(key))
