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

// Returns why the file cannot be read, or NULL.
const char *read_whole_file(const char *path, size_t most_bytes, text *contents);

// Drops a byte-order mark, and turns CRLF and CR into \n.
text with_plain_lines(text contents);

const source *add_source(const char *path, const char *directory, text contents);
const char *directory_of(const char *path);
const char *join_path(const char *directory, const char *path);

MlirLocation location_in(const source *file, int line, int column);
const source *source_of(MlirLocation location); // or NULL
