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

#include "base/arena.h"
#include "base/error.h"

enum { BUFFER_BYTES = 1 << 20 }; // parallel file systems want large writes

struct dg_writer {
  const char *path;
  void (*fill)(dg_writer *writer, void *context);
  void *context;
  dg_arena arena;
  FILE *stream;
  const char *temporary; // once it exists
};

static _Noreturn void refuse(const dg_writer *writer, const char *cause) {
  dg_raise(DG_ERROR_FILE, "%s: cannot write the file: %s", writer->path, cause);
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
  const char *slash = strrchr(destination, '/');
  const int folder_length = slash ? (int)(slash + 1 - destination) : 0, size = folder_length + 48;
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
  const char *destination = destination_of(writer);
  open_temporary(writer, destination);
  writer->fill(writer, writer->context);

  FILE *stream = writer->stream;
  if (fflush(stream) || (fsync(fileno(stream)) && errno != EINVAL)) refuse(writer, strerror(errno));
  writer->stream = NULL;
  if (fclose(stream) || rename(writer->temporary, destination)) refuse(writer, strerror(errno));
  writer->temporary = NULL;
}

dg_status dg_write_whole_file(const char *path, void (*fill)(dg_writer *writer, void *context), void *context) {
  const locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
  if (!c_locale) return dg_fail(DG_ERROR_MEMORY, "out of memory: could not make a locale");
  const locale_t callers_locale = uselocale(c_locale);
  dg_writer writer = {.path = path, .fill = fill, .context = context};
  const dg_status status = dg_guard(write_and_rename, &writer);
  if (writer.stream) fclose(writer.stream);
  if (writer.temporary) unlink(writer.temporary);
  dg_arena_free(&writer.arena);
  uselocale(callers_locale);
  freelocale(c_locale);
  return status;
}
