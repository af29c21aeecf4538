#include "plan/pages.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

// Arrays start at staggered offsets within their first page, so that equal indices do not fight over cache sets.
enum { PAGE = 4096, STAGGER = 576, STAGGERS = PAGE / STAGGER, HUGE_PAGE = 2 << 20 };

void *dg_pages_alloc(size_t bytes) {
  static atomic_uint arrays;
  if (bytes > PTRDIFF_MAX) return NULL;
  char *mapping = mmap(NULL, bytes + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return NULL;
  if (bytes >= HUGE_PAGE) madvise(mapping, bytes + PAGE, MADV_HUGEPAGE);
  return mapping + atomic_fetch_add(&arrays, 1) % STAGGERS * STAGGER;
}

void dg_pages_free(void *pages, size_t bytes) {
  if (pages) munmap((char *)pages - (uintptr_t)pages % PAGE, bytes + PAGE);
}

void dg_pages_touch(void *pages, size_t bytes) {
  for (size_t at = 0; at < bytes; at += PAGE) ((volatile char *)pages)[at] = 0;
}

void dg_pages_spread(void *pages, size_t bytes) {
#pragma omp parallel for schedule(static)
  for (size_t at = 0; at < bytes; at += PAGE) ((volatile char *)pages)[at] = 0;
}
