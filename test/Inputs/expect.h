// Assertions for the tests that are C programs. The first that fails ends the test.
#pragma once

#include <dg.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAIL(...)                                                                                                      \
  (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(1))

#define EXPECT(condition) ((condition) ? (void)0 : FAIL("expected %s", #condition))
#define EXPECT_OK(call) ((call) == DG_OK ? (void)0 : FAIL("%s: %s", #call, dg_error()))

// The call fails with `status`, and its sentence contains `words`.
#define EXPECT_ERROR(call, status, words)                                                                              \
  ((call) == (status) && strstr(dg_error(), words)                                                                     \
       ? (void)0                                                                                                       \
       : FAIL("expected %s, \"%s\"; got \"%s\"", #status, words, dg_error()))

#define EXPECT_NEAR(got, wanted, tolerance)                                                                            \
  do {                                                                                                                 \
    const double got_ = (got), wanted_ = (wanted);                                                                     \
    if (!(fabs(got_ - wanted_) <= (tolerance))) FAIL("%s is %.17g, not %.17g", #got, got_, wanted_);                   \
  } while (0)
