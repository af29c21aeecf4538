// Any bytes are either an array of finite numbers, or refused with an error.
#include "load/load.h"

#include <math.h>

#include "fuzz.h"
#include "input/source.h"

static void load(void *path) {
  const number_array loaded = load_array(&(workspace){0}, path);
  REQUIRE(size_of(loaded.shape) <= MAX_ENTRIES);
  for (int i = 0; i < size_of(loaded.shape); i++) REQUIRE(isfinite(loaded.entries[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
  const bool succeeded = attempt(load, (void *)as_file(bytes, count));
  REQUIRE(succeeded != has_errors());
  forget_files(), forget_errors();
  release_compiler_memory();
  return 0;
}
