#include "gnuplot.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "ranks.h"

FILE *open_script(void) {
  FILE *script = tmpfile();
  if (!script) fail("cannot make a temporary file: %s", strerror(errno));
  return script;
}

// Returns 0, or the reason why it did not start.
static int start_gnuplot(FILE *input, FILE *output, pid_t *process) {
  char *const arguments[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL}; // unnamed, it is read byte by byte
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(output), STDOUT_FILENO);
  const int error = posix_spawnp(process, arguments[0], &streams, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&streams);
  return error;
}

void run_script(FILE *script, const char *path) {
  if (!is_first_rank()) {
    fclose(script);
    return;
  }
  if (ferror(script) || fseek(script, 0, SEEK_SET)) fail("cannot write a temporary file: %s", strerror(errno));
  FILE *picture = fopen(path, "wb");
  if (!picture) fail("cannot write %s: %s", path, strerror(errno));
  pid_t process;
  int status;
  const int error = start_gnuplot(script, picture, &process);
  if (error) fail("cannot draw %s, since gnuplot does not start: %s", path, strerror(error));
  if (waitpid(process, &status, 0) != process || status) fail("gnuplot could not draw %s", path);
  fclose(picture);
  fclose(script);
}
