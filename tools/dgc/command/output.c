#include "command/output.h"

#include <errno.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/replace.h"
#include "command/fatal.h"

const char *with_suffix(const char *path, const char *suffix) {
  const char *name = dg_file_name(path), *dot = strrchr(name, '.');
  return format("%.*s%s", (int)(dot && dot > name ? (size_t)(dot - path) : strlen(path)), path, suffix);
}

bool is_stream(const char *path) {
  struct stat status;
  return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool has_mark(const char *path, const char *mark) {
  FILE *file = fopen(path, "rb");
  if (!file) fatal("cannot write '%s': cannot read the file that is there: %s", path, strerror(errno));
  char *contents = NULL;
  size_t capacity = 0;
  regex_t pattern;
  if (regcomp(&pattern, mark, REG_EXTENDED | REG_NOSUB)) fatal("out of memory");
  const bool is_found = getdelim(&contents, &capacity, 0, file) > 0 && regexec(&pattern, contents, 0, NULL, 0) == 0;
  regfree(&pattern);
  free(contents);
  fclose(file);
  return is_found;
}

static bool is_named_as_source(const char *path) {
  static const char *const suffixes[] = {".dg", ".c",   ".h",  ".cc",  ".cpp", ".cxx", ".hh",  ".hpp", ".cu",
                                         ".f",  ".f90", ".py", ".geo", ".msh", ".csv", ".mtx", ".npy"};
  const char *suffix = path + strlen(with_suffix(path, ""));
  for (int i = 0; i < DG_COUNT(suffixes); i++)
    if (strcasecmp(suffix, suffixes[i]) == 0) return true;
  return false;
}

static void check_destination(const output_file *file, string_list inputs) {
  const char *path = file->path;
  struct stat output, input;
  if (is_stream(path) || stat(path, &output) != 0) return;
  if (S_ISDIR(output.st_mode)) fatal("cannot write '%s': it is a folder", path);
  EACH (each, inputs)
    if (stat(*each, &input) == 0 && input.st_dev == output.st_dev && input.st_ino == output.st_ino)
      fatal("the output '%s' is %s", path,
            each == inputs.items ? "the program itself" : "a file that the program reads");
  if (!output.st_size || (file->mark ? has_mark(path, file->mark) : !is_named_as_source(path))) return;
  fatal("'%s' would be replaced, and %s; remove it, or choose another name with %s", path,
        file->mark ? "dgc did not write it" : "is named as a source file", file->flag);
}

// Closes the file, which is NULL if it could not be opened.
static bool write_to(FILE *file, const text *contents) {
  if (!file) return false;
  const bool written = fwrite(text_string(contents), 1, contents->length, file) == contents->length;
  return (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
}

static _Noreturn void abandon_drafts(const char *path, const char *cause, string_list drafts) {
  EACH (draft, drafts)
    if (*draft) unlink(*draft);
  fatal("cannot write %s: %s", strcmp(path, "-") == 0 ? "to standard output" : format("'%s'", path), cause);
}

// A draft that exists already is that of another output, under another spelling of its path, or a killed run left it.
static const char *write_draft(const output_file *file, string_list earlier) {
  const char *destination = dg_follow_links(&compiler_arena, file->path);
  if (!destination) abandon_drafts(file->path, strerror(errno), earlier);
  const char *draft = format("%s.%d.tmp", destination, getpid());
  struct stat own, other;
  EACH (each, earlier)
    if (*each && stat(draft, &own) == 0 && stat(*each, &other) == 0 && own.st_dev == other.st_dev &&
        own.st_ino == other.st_ino)
      abandon_drafts(file->path, "two outputs have that name", earlier);
  unlink(draft);
  PUSH(earlier, draft);
  if (!write_to(dg_create_like(draft, destination), &file->contents))
    abandon_drafts(file->path, strerror(errno), earlier);
  return draft;
}

// Every file is written as a draft before any is renamed into place, so a failure to write leaves the old set whole.
void write_outputs(const output_file *files, int count, string_list inputs) {
  string_list drafts = {0};
  // A closed pipe or a limit on file size must not end the process while drafts lie about.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  for (int i = 0; i < count; i++) check_destination(&files[i], inputs);
  for (int i = 0; i < count; i++) {
    const char *draft = is_stream(files[i].path) ? NULL : write_draft(&files[i], drafts);
    PUSH(drafts, draft);
    if (!draft && !write_to(strcmp(files[i].path, "-") == 0 ? stdout : fopen(files[i].path, "wb"), &files[i].contents))
      abandon_drafts(files[i].path, strerror(errno), drafts);
  }
  for (int i = 0; i < count; i++)
    if (drafts.items[i] && rename(drafts.items[i], dg_follow_links(&compiler_arena, files[i].path)) != 0)
      abandon_drafts(files[i].path, strerror(errno), drafts);
}

static const char *escaped_for_make(const char *path) {
  text out = {0};
  if (strpbrk(path, "\n\r\t")) fatal("a path with a line break or a tab cannot stand in a rule for make");
  for (const char *at = path; *at; at++)
    text_print(&out, "%s%c", *at == '$' ? "$" : strchr(" #:", *at) ? "\\" : "", *at);
  return text_string(&out);
}

text dependency_rule(const char *output, string_list inputs) {
  text out = {0};
  text_print(&out, "%s:", escaped_for_make(output));
  EACH (input, inputs) text_print(&out, " \\\n  %s", escaped_for_make(*input));
  text_print(&out, "\n");
  for (int64_t i = 1; i < inputs.count; i++) text_print(&out, "%s:\n", escaped_for_make(inputs.items[i]));
  return out;
}
