#include "support/memory.h"

#include <string.h>

ARENA_ROOT dg_arena compiler_arena;

// The linker gives a section's bounds these names.
extern char roots_start[] __asm__("__start_arena_roots"), roots_end[] __asm__("__stop_arena_roots");

void release_compiler_memory(void) {
  dg_arena_free(&compiler_arena);
  memset(roots_start, 0, (uintptr_t)roots_end - (uintptr_t)roots_start);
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
