#include "output/older_steps.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "output/whole_file.h"

typedef DG_LIST(const char *) string_list;

// A file that has the list's name may be any bytes.
typedef struct {
  const char *bytes;
  size_t length;
} file_line;

typedef DG_LIST(file_line) line_list;

static _Noreturn void refuse(const char *path) {
  dg_raise(DG_ERROR_FILE, "%s: cannot put the steps of an earlier run aside: %s", path, strerror(errno));
}

// What follows `start` and a number of at least that many digits, or NULL.
static const char *after_number(const char *text, const char *start, size_t least_digits) {
  if (strncmp(text, start, strlen(start)) != 0) return NULL;
  const size_t digits = strspn(text + strlen(start), "0123456789");
  return digits < least_digits ? NULL : text + strlen(start) + digits;
}

static bool is_step_from(const char *name, const char *prefix, int64_t first) {
  const char *rest = after_number(name, prefix, 6);
  if (!rest || strtoll(name + strlen(prefix), NULL, 10) < first) return false;
  const char *after_rank = after_number(rest, "_rank", 4);
  return !strcmp(after_rank ? after_rank : rest, ".vtu") || !strcmp(rest, ".pvtu");
}

typedef struct {
  dg_arena *arena;
  dg_older_steps steps;
  DIR *folder;
  FILE *list;
  char *line;
  size_t capacity;
  string_list files;
  line_list lines; // of the .pvd file, but for the steps that stay
  bool lists_more; // whether it has other steps too, or is something else altogether
} survey;

// The folder is asked and not the list, which may lack the last step, or be gone.
static void find_files(survey *self) {
  const char *stem = self->steps.stem, *prefix = dg_arena_format(self->arena, "%s_", dg_file_name(stem));
  const int folder_length = (int)(dg_file_name(stem) - stem);
  self->folder = opendir(dg_arena_format(self->arena, "%.*s.", folder_length, stem));
  if (!self->folder) refuse(self->steps.path);
  for (const struct dirent *entry; (entry = readdir(self->folder));)
    if (is_step_from(entry->d_name, prefix, self->steps.first))
      DG_PUSH(self->arena, self->files, dg_arena_format(self->arena, "%.*s%s", folder_length, stem, entry->d_name));
}

static void read_list(survey *self) {
  self->list = fopen(self->steps.path, "re");
  if (!self->list && errno == ENOENT) return;
  if (!self->list) refuse(self->steps.path);
  int64_t steps = 0;
  bool is_collection = false;
  for (ssize_t length; (length = getline(&self->line, &self->capacity, self->list)) > 0;) {
    is_collection |= strstr(self->line, "</Collection>") != NULL;
    if (!strstr(self->line, "<DataSet") || ++steps > self->steps.first)
      DG_PUSH(self->arena, self->lines, {memcpy(DG_NEW(self->arena, char, length), self->line, length), length});
  }
  if (!feof(self->list)) refuse(self->steps.path);
  self->lists_more = steps > self->steps.first || (self->lines.count && !is_collection);
} // NOLINT(clang-analyzer-unix.Malloc): take_survey frees the line

static void look(void *context) {
  find_files(context);
  read_list(context);
}

static survey take_survey(dg_arena *arena, dg_older_steps steps) {
  survey self = {arena, steps};
  const dg_status status = dg_guard(look, &self);
  if (self.folder) closedir(self.folder);
  if (self.list) fclose(self.list);
  free(self.line);
  dg_raise_on_failure(status);
  return self;
}

static void write_lines(dg_writer *writer, void *context) {
  const line_list *lines = context;
  for (int64_t i = 0; i < lines->count; i++) dg_put(writer, lines->items[i].bytes, lines->items[i].length);
}

static const char *make_folder(dg_arena *arena, const char *stem) {
  for (int number = 1;; number++) {
    const char *folder = dg_arena_format(arena, "%s.old%d", stem, number);
    if (mkdir(folder, ACCESSPERMS) == 0) return folder;
    if (errno != EEXIST) refuse(folder);
  }
}

const char *dg_list_older_steps(dg_arena *arena, dg_older_steps steps) {
  survey found = take_survey(arena, steps);
  if (!found.files.count && !found.lists_more) return NULL;
  const char *folder = make_folder(arena, steps.stem);
  if (!found.lists_more) return folder;
  const dg_destination copy = {
      dg_arena_format(arena, "%s/%s", folder, dg_file_name(steps.path)),
      dg_arena_format(arena, "%.*s.", (int)(dg_file_name(steps.path) - steps.path), steps.path)};
  const dg_status status = dg_write_whole_files(NULL, copy, write_lines, &found.lines);
  if (status != DG_OK) rmdir(folder);
  dg_raise_on_failure(status);
  return folder;
}

void dg_move_older_steps(dg_arena *arena, dg_older_steps steps, const char *folder) {
  const string_list files = take_survey(arena, steps).files;
  for (int64_t i = 0; i < files.count; i++)
    if (rename(files.items[i], dg_arena_format(arena, "%s/%s", folder, dg_file_name(files.items[i]))))
      refuse(files.items[i]);
}
