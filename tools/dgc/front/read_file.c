#include "read_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "front.h"

ARENA_ROOT static string_list paths_read;

string_list files_read(void) { return paths_read; }

const char *read_whole_file(const char *path, size_t most_bytes, text *contents) {
  FILE *file = fopen(path, "rb");
  if (!file) return strerror(errno);
  if (find_word(path, paths_read.items, (int)paths_read.count) < 0) PUSH(paths_read, path);
  const char *fault = NULL;
  while (!fault && !feof(file)) {
    char chunk[4096];
    const size_t length = fread(chunk, 1, sizeof chunk, file);
    if (ferror(file)) {
      fault = strerror(errno);
      break;
    }
    text_append(contents, chunk, length);
    if (contents->length > most_bytes) fault = format("it is larger than the limit of %zu MiB", most_bytes >> 20);
  }
  fclose(file);
  return fault;
}

text with_plain_lines(text contents) {
  const char *bytes = text_string(&contents);
  text plain = {0};
  for (size_t i = strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; i < contents.length; i++) {
    if (bytes[i] == '\r' && bytes[i + 1] == '\n') continue;
    text_append(&plain, bytes[i] == '\r' ? "\n" : &bytes[i], 1);
  }
  return plain;
}

const char *directory_of(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? format("%.*s", (int)(slash + 1 - path), path) : "";
}

const char *join_path(const char *directory, const char *path) {
  if (path[0] == '/' || !directory[0]) return path;
  return format("%s%s%s", directory, directory[strlen(directory) - 1] == '/' ? "" : "/", path);
}
