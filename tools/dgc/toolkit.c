#include "toolkit.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/fatal.h"

static string_list places_to_look(void) {
  string_list roots = {0};
  const char *home = getenv("CUDA_HOME"), *other = getenv("CUDA_PATH"), *path = getenv("PATH");
  if (home && *home) PUSH(roots, home);
  if (roots.count) return roots;
  if (other && *other) PUSH(roots, other);
  char *rest = (char *)format("%s", path ? path : "");
  while (rest) {
    char *found = realpath(format("%s/ptxas", strsep(&rest, ":")), NULL);
    if (found) PUSH(roots, format("%.*s/..", (int)(strlen(found) - strlen("/ptxas")), found));
    free(found);
  }
  PUSH(roots, "/usr/local/cuda");
  return roots;
}

toolkit find_toolkit(void) {
  static const char *const libdevices[] = {"nvvm/libdevice",
                                           "lib/nvidia-cuda-toolkit/libdevice"}; // the second is Debian's
  const string_list roots = places_to_look();
  EACH (root, roots)
    for (int i = 0; i < DG_COUNT(libdevices); i++) {
      const toolkit tools = {format("%s/bin/ptxas", *root), format("%s/%s/libdevice.10.bc", *root, libdevices[i])};
      if (access(tools.ptxas, X_OK) == 0 && access(tools.libdevice, R_OK) == 0) return tools;
    }
  fatal("--target=cuda needs ptxas and libdevice from the CUDA toolkit, and they are not in %s; set CUDA_HOME to the "
        "folder that has bin/ptxas",
        join_words(roots));
}

// Files that have no name, and so are never left behind.
static int anonymous_file(text contents) {
  const int file = memfd_create("dgc", 0);
  if (file < 0 || write(file, text_string(&contents), contents.length) != (ssize_t)contents.length)
    fatal("cannot make a temporary file for ptxas: %s", strerror(errno));
  return file;
}

static text contents_of(int file) {
  text contents = {0};
  char piece[65536];
  for (ssize_t count; (count = pread(file, piece, sizeof piece, (off_t)contents.length)) > 0;)
    text_append(&contents, piece, count);
  close(file);
  return contents;
}

static bool run_ptxas(const toolkit *tools, text ptx, const char *gpu, bool with_lines, text *cubin, text *log) {
  const int input = anonymous_file(ptx), output = anonymous_file((text){0}), messages = anonymous_file((text){0});
  const char *arguments[] = {tools->ptxas,
                             "-v",
                             format("-arch=%s", gpu),
                             format("/proc/self/fd/%d", input),
                             "-o",
                             format("/proc/self/fd/%d", output),
                             with_lines ? "-lineinfo" : NULL,
                             NULL};
  posix_spawn_file_actions_t redirections;
  posix_spawn_file_actions_init(&redirections);
  posix_spawn_file_actions_adddup2(&redirections, messages, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&redirections, messages, STDERR_FILENO);
  pid_t child = 0;
  int status = 0;
  const int error = posix_spawn(&child, tools->ptxas, &redirections, NULL, (char *const *)arguments, environ);
  posix_spawn_file_actions_destroy(&redirections);
  if (error) fatal("cannot run '%s': %s", tools->ptxas, strerror(error));
  const bool succeeded = waitpid(child, &status, 0) == child && status == 0;
  close(input);
  *log = contents_of(messages);
  *cubin = contents_of(output);
  return succeeded;
}

// CUDA 13 has dropped sm_70, whose driver still compiles the PTX. The cubin is then for sm_80, whose multiprocessor
// holds as many threads and registers.
text assemble(const toolkit *tools, text ptx, const options *chosen, text *log) {
  text cubin = {0};
  if (run_ptxas(tools, ptx, chosen->gpu, chosen->debug_lines, &cubin, log)) return cubin;
  if (!strstr(text_string(log), "is not defined for option 'gpu-name'")) fatal("ptxas failed:\n%s", text_string(log));
  if (strcmp(chosen->gpu, "sm_70") != 0)
    fatal("'%s' is too old for %s; set CUDA_HOME to a newer toolkit, or name an older GPU", tools->ptxas, chosen->gpu);
  if (!run_ptxas(tools, ptx, "sm_80", chosen->debug_lines, &cubin, log)) fatal("ptxas failed:\n%s", text_string(log));
  return cubin;
}
