#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

struct dg_chunk {
  struct dg_chunk *next;
  max_align_t bytes[];
};

#ifndef __has_feature
#define __has_feature(name) 0 // NOLINT(bugprone-reserved-identifier): GCC has it only from version 14
#endif

// Requests up to this size share chunks. Under ASan none do, so that it sees each one's bounds.
#if __has_feature(address_sanitizer)
enum { LARGEST_SHARED = 0, CHUNK_BYTES = 0 };
#else
enum { LARGEST_SHARED = 4096, CHUNK_BYTES = 65536 };
#endif

static void *add_chunk(dg_arena *arena, size_t bytes) {
  struct dg_chunk *chunk = calloc(1, sizeof *chunk + bytes);
  if (!chunk) dg_raise(DG_ERROR_MEMORY, "out of memory: could not allocate %zu bytes", bytes);
  chunk->next = arena->chunks;
  arena->chunks = chunk;
  return chunk->bytes;
}

void *dg_arena_alloc(dg_arena *arena, size_t count, size_t size) {
  if (size && count > PTRDIFF_MAX / size)
    dg_raise(DG_ERROR_MEMORY, "out of memory: could not allocate %zu items of %zu bytes", count, size);
  const size_t alignment = _Alignof(max_align_t), asked = DG_MAX(count * size, 1);
  if (asked > LARGEST_SHARED) return add_chunk(arena, asked);

  const size_t bytes = (asked + alignment - 1) / alignment * alignment;
  if (bytes > arena->spare_bytes) {
    arena->spare = add_chunk(arena, CHUNK_BYTES);
    arena->spare_bytes = CHUNK_BYTES;
  }
  arena->spare_bytes -= bytes;
  arena->spare += bytes;
  return arena->spare - bytes;
}

char *dg_arena_string(dg_arena *arena, const char *text) {
  const size_t bytes = strlen(text) + 1;
  return memcpy(dg_arena_alloc(arena, bytes, 1), text, bytes);
}

void *dg_arena_make_room(dg_arena *arena, void *items, int64_t count, int64_t *capacity, size_t size) {
  if (count < *capacity) return items;
  const int64_t grown = DG_MAX(2 * count, 4);
  void *moved = dg_arena_alloc(arena, grown, size);
  *capacity = grown;
  return count ? memcpy(moved, items, count * size) : moved;
}

char *dg_arena_format(dg_arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t size = vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = DG_NEW(arena, char, size);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void dg_arena_free(dg_arena *arena) {
  for (struct dg_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  *arena = (dg_arena){0};
}
