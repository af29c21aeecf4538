// What the libFuzzer targets share.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

// The fuzzer keeps the input that made the process abort.
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

// The path of a file in memory that holds these bytes until the next call.
static inline const char *as_file(const uint8_t *bytes, size_t count) {
  static char path[32];
  static int file = -1;
  if (file < 0) {
    file = memfd_create("input", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  }
  REQUIRE(file >= 0 && ftruncate(file, (off_t)count) == 0 && pwrite(file, bytes, count, 0) == (ssize_t)count);
  return path;
}
