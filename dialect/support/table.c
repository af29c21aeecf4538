#include "support/table.h"

#include <string.h>

struct table_entry {
  const void *key;
  size_t size;
  uint64_t hash;
  void *value;
};

static uint64_t hash_of(const unsigned char *key, size_t size) {
  uint64_t hash = size;
  for (size_t at = 0; at < size; at += sizeof hash) {
    uint64_t word = 0;
    if (size - at >= sizeof word)
      memcpy(&word, key + at, sizeof word);
    else
      memcpy(&word, key + at, size - at);
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32; // the mask takes the low bits
  }
  return hash * 0x9e3779b97f4a7c15 >> 32;
}

static struct table_entry *probe(const table *in, const void *key, size_t size, uint64_t hash) {
  for (size_t at = hash;; at++) {
    struct table_entry *entry = &in->entries[at & (in->capacity - 1)];
    if (!entry->key || (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0)) return entry;
  }
}

static void grow(table *in) {
  const table old = *in;
  in->capacity = old.capacity ? 2 * old.capacity : 8;
  in->entries = NEW(struct table_entry, in->capacity);
  for (size_t i = 0; i < old.capacity; i++) {
    const struct table_entry *entry = &old.entries[i];
    if (entry->key) *probe(in, entry->key, entry->size, entry->hash) = *entry;
  }
}

void *table_find(const table *in, const void *key, size_t size) {
  return in->count ? probe(in, key, size, hash_of(key, size))->value : NULL;
}

void **table_slot(table *in, const void *key, size_t size) {
  if (2 * in->count >= in->capacity) grow(in);
  const uint64_t hash = hash_of(key, size);
  struct table_entry *entry = probe(in, key, size, hash);
  if (!entry->key) {
    *entry = (struct table_entry){memcpy(NEW(char, size), key, size), size, hash, NULL};
    in->count++;
  }
  return &entry->value;
}
