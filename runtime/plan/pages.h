// Large zeroed arrays, straight from the system. A page goes to the memory node of the thread that touches it first.
#pragma once

#include <stddef.h>

// Aligned to a cache line. NULL on failure.
void *dg_pages_alloc(size_t bytes);
void dg_pages_free(void *pages, size_t bytes);

// Touches the pages from this thread, or each thread's share from that thread.
void dg_pages_touch(void *pages, size_t bytes);
void dg_pages_spread(void *pages, size_t bytes);
