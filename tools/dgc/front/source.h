// The text that the compiler has read, kept so that a diagnostic can quote it. Columns count characters, from one.
#pragma once

#include "ir.h"
#include "support/text.h"

typedef struct {
  const char *path;      // as diagnostics spell it
  const char *directory; // what relative paths in it start from: empty, or ending in a slash
  const char *bytes;     // followed by a NUL; without a byte-order mark, and with \n ending each line
  size_t length;
} source;

const source *add_source(const char *path, const char *directory, text contents);

MlirLocation location_in(const source *file, int line, int column);
const source *source_of(MlirLocation location); // or NULL
