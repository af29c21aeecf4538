#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "options.h"

const char *with_suffix(const char *path, const char *suffix) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
  return format("%.*s%s", (int)(dot && dot > name ? (size_t)(dot - path) : strlen(path)), path, suffix);
}

bool is_stream(const char *path) {
  struct stat status;
  return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static void check_destination(const char *path, const char *source) {
  struct stat output, input;
  if (is_stream(path) || stat(path, &output) != 0) return;
  if (S_ISDIR(output.st_mode)) fatal("cannot write '%s': it is a folder", path);
  if (stat(source, &input) == 0 && input.st_dev == output.st_dev && input.st_ino == output.st_ino)
    fatal("the output '%s' is the program itself", path);
}

static bool write_file(const char *path, const text *contents) {
  FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "wb");
  if (!file) return false;
  const bool written = fwrite(text_string(contents), 1, contents->length, file) == contents->length;
  return (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
}

static _Noreturn void give_up(const char *path, string_list drafts) {
  const char *cause = strerror(errno);
  EACH (draft, drafts)
    if (*draft) unlink(*draft);
  fatal("cannot write '%s': %s", path, cause);
}

// Renaming onto a link would replace the link, and not the file that it names.
static const char *resolved(const char *path) {
  char *real = realpath(path, NULL);
  const char *copy = real ? format("%s", real) : path;
  free(real);
  return copy;
}

void write_outputs(const output_file *files, int count, const char *source) {
  string_list drafts = {0};
  for (int i = 0; i < count; i++) check_destination(files[i].path, source);
  for (int i = 0; i < count; i++) {
    const char *path = files[i].path, *draft = is_stream(path) ? NULL : format("%s.%d.tmp", resolved(path), getpid());
    PUSH(drafts, draft);
    if (!write_file(draft ? draft : path, &files[i].contents)) give_up(path, drafts);
  }
  for (int i = 0; i < count; i++)
    if (drafts.items[i] && rename(drafts.items[i], resolved(files[i].path)) != 0) give_up(files[i].path, drafts);
}
