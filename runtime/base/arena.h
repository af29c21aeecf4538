// Memory that is freed all at once. An arena starts as {0}. Running out raises DG_ERROR_MEMORY (base/error.h).
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct dg_arena {
  struct dg_chunk *chunks;
  char *spare;
  size_t spare_bytes;
} dg_arena;

// Zeroed, never NULL, and aligned for any scalar.
__attribute__((returns_nonnull)) void *dg_arena_alloc(dg_arena *arena, size_t count, size_t size);
char *dg_arena_string(dg_arena *arena, const char *text);
__attribute__((format(printf, 2, 3))) char *dg_arena_format(dg_arena *arena, const char *format, ...);
void dg_arena_free(dg_arena *arena);

#define DG_NEW(arena, type, count) ((type *)dg_arena_alloc(arena, count, sizeof(type)))

// The address of a copy of one value.
#define DG_COPY(arena, ...)                                                                                            \
  ((__typeof__((void)0, (__VA_ARGS__)) *)memcpy(dg_arena_alloc(arena, 1, sizeof(__VA_ARGS__)),                         \
                                                (__typeof__(__VA_ARGS__)[]){__VA_ARGS__}, sizeof(__VA_ARGS__)))

// A growing array that starts as {0}. A push may move the items.
#define DG_LIST(type)                                                                                                  \
  struct {                                                                                                             \
    __typeof__(type) *items;                                                                                           \
    int64_t count, capacity;                                                                                           \
  }

#define DG_PUSH(arena, list, ...)                                                                                      \
  do {                                                                                                                 \
    const __typeof__((list).items[0]) pushed_ = __VA_ARGS__;                                                           \
    (list).items = dg_arena_make_room(arena, (list).items, (list).count, &(list).capacity, sizeof pushed_);            \
    (list).items[(list).count++] = pushed_;                                                                            \
  } while (0)

// Returns `items`, moved if need be, with room for one more than `count`.
__attribute__((returns_nonnull)) void *dg_arena_make_room(dg_arena *arena, void *items, int64_t count,
                                                          int64_t *capacity, size_t size);

#define DG_COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))
#define DG_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define DG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DG_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline int64_t dg_ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
