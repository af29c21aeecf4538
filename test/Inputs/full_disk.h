#pragma once

#include <signal.h>
#include <sys/resource.h>

#include "Inputs/expect.h"

// A write beyond this size fails with "File too large", as on a disk that fills up. 0 lifts the limit.
static inline void limit_file_size(rlim_t bytes) {
  struct rlimit limit;
  EXPECT(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && !getrlimit(RLIMIT_FSIZE, &limit));
  limit.rlim_cur = bytes ? bytes : limit.rlim_max;
  EXPECT(!setrlimit(RLIMIT_FSIZE, &limit));
}
