#include "support/table.h"

#include <string.h>

struct table_entry {
  const char *key;
  void *value;
};

static uint64_t fnv1a(const char *key) {
  uint64_t hash = 0xcbf29ce484222325;
  for (; *key; key++) hash = (hash ^ (unsigned char)*key) * 0x100000001b3;
  return hash;
}

// The entry that holds `key`, or the empty one where it belongs.
static struct table_entry *probe(const table *t, const char *key) {
  for (uint64_t i = fnv1a(key);; i++) {
    struct table_entry *entry = &t->entries[i & (t->capacity - 1)];
    if (!entry->key || !strcmp(entry->key, key)) return entry;
  }
}

static void grow(dg_arena *arena, table *t) {
  const table old = *t;
  t->capacity = DG_MAX(2 * old.capacity, 16);
  t->entries = DG_NEW(arena, struct table_entry, t->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *probe(t, old.entries[i].key) = old.entries[i];
}

void *table_get(const table *t, const char *key) { return t->count ? probe(t, key)->value : NULL; }

void table_set(dg_arena *arena, table *t, const char *key, void *value) {
  if (2 * t->count >= t->capacity) grow(arena, t);
  struct table_entry *entry = probe(t, key);
  t->count += !entry->key;
  *entry = (struct table_entry){key, value};
}
