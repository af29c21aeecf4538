// Reading a file, whether of source or of data, and the paths that lead to one.
#pragma once

#include "support/text.h"

// Returns why the file cannot be read, or NULL.
const char *read_whole_file(const char *path, size_t most_bytes, text *contents);

// Drops a byte-order mark, and turns CRLF and CR into \n.
text with_plain_lines(text contents);

const char *directory_of(const char *path);
const char *join_path(const char *directory, const char *path);
