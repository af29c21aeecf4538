#include "output/whole_file.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/collective.h"

enum { BUFFER_BYTES = 1 << 20 }; // parallel file systems want large writes

struct dg_writer {
  const dg_ranks *ranks;
  const char *path;
  void (*fill)(dg_writer *writer, void *context);
  void *context;
  dg_arena arena;
  locale_t c_locale;
  FILE *stream;
  const char *temporary; // once it exists
};

static _Noreturn void refuse(const dg_writer *writer, const char *cause) {
  dg_raise(DG_ERROR_FILE, "%s: cannot write the file: %s", writer->path, cause);
}

void dg_flush(dg_writer *writer) {
  if (fflush(writer->stream) || (fsync(fileno(writer->stream)) && errno != EINVAL)) refuse(writer, strerror(errno));
}

void dg_put(dg_writer *writer, const void *bytes, size_t count) {
  if (fwrite(bytes, 1, count, writer->stream) != count) refuse(writer, strerror(errno));
}

void dg_print(dg_writer *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vfprintf(writer->stream, format, arguments);
  va_end(arguments);
  if (length < 0) refuse(writer, strerror(errno));
}

const char *dg_file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// Renaming would replace a link or a device itself.
static const char *destination_of(dg_writer *writer) {
  struct stat status;
  if (stat(writer->path, &status)) return writer->path;
  if (!S_ISREG(status.st_mode)) refuse(writer, "it exists, and is not a regular file");
  const char *resolved = realpath(writer->path, DG_NEW(&writer->arena, char, PATH_MAX));
  return resolved ? resolved : writer->path;
}

// Unlike mkstemp, this leaves the permissions to the umask.
static void open_temporary(dg_writer *writer, const char *destination) {
  static atomic_uint serial;
  const int folder_length = (int)(dg_file_name(destination) - destination), size = folder_length + 48;
  char *name = DG_NEW(&writer->arena, char, size), *buffer = DG_NEW(&writer->arena, char, BUFFER_BYTES);
  do {
    snprintf(name, size, "%.*s.dg-%d-%u.tmp", folder_length, destination, getpid(), serial++);
    writer->stream = fopen(name, "wbxe");
  } while (!writer->stream && errno == EEXIST);
  if (!writer->stream) refuse(writer, strerror(errno));
  writer->temporary = name;
  setvbuf(writer->stream, buffer, _IOFBF, BUFFER_BYTES);
}

static void write_and_rename(void *context) {
  dg_writer *writer = context;
  writer->c_locale = newlocale(LC_ALL_MASK, "C", NULL);
  if (!writer->c_locale) dg_raise(DG_ERROR_MEMORY, "out of memory: could not make a locale");
  uselocale(writer->c_locale);
  const char *destination = destination_of(writer);
  open_temporary(writer, destination);
  writer->fill(writer, writer->context);

  dg_flush(writer);
  FILE *stream = writer->stream;
  writer->stream = NULL;
  if (fclose(stream)) refuse(writer, strerror(errno));
  dg_meet(writer->ranks);
  if (rename(writer->temporary, destination)) refuse(writer, strerror(errno));
  writer->temporary = NULL;
}

static void stand_by(void *context) {
  const dg_writer *writer = context;
  writer->fill(NULL, writer->context);
  dg_meet(writer->ranks);
}

dg_status dg_write_whole_files(const dg_ranks *ranks, const char *path, void (*fill)(dg_writer *writer, void *context),
                               void *context) {
  const locale_t callers_locale = uselocale(NULL);
  dg_writer writer = {.ranks = ranks, .path = path, .fill = fill, .context = context};
  const dg_status status = dg_collectively(ranks, path ? write_and_rename : stand_by, &writer);
  if (writer.stream) fclose(writer.stream);
  if (writer.temporary) unlink(writer.temporary);
  dg_arena_free(&writer.arena);
  uselocale(callers_locale);
  if (writer.c_locale) freelocale(writer.c_locale);
  return status;
}

dg_status dg_write_whole_file(const char *path, void (*fill)(dg_writer *writer, void *context), void *context) {
  return dg_write_whole_files(NULL, path, fill, context);
}
