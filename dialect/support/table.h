// A hash table from strings of bytes to pointers. A table starts as {0}, and copies its keys.
#pragma once

#include "support/memory.h"

typedef struct table {
  struct table_entry *entries;
  size_t count, capacity;
} table;

// NULL if the key is absent.
void *table_find(const table *in, const void *key, size_t size);

// Where the key's value is kept; a new one is NULL. Valid until the next key is added.
void **table_slot(table *in, const void *key, size_t size);

// A count or index from zero as a table's value. NULL unboxes to -1.
static inline void *boxed(int64_t index) { return (void *)(intptr_t)(index + 1); } // NOLINT(performance-no-int-to-ptr)
static inline int64_t unboxed(const void *value) { return (intptr_t)value - 1; }

// The same, for a key that is a variable without padding, such as a pointer or an MLIR handle.
#define TABLE_FIND(in, key) table_find(in, &(key), sizeof(key))
#define TABLE_SLOT(in, key) table_slot(in, &(key), sizeof(key))
