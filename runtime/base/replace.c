#include "base/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/xattr.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; // as in Linux

const char *dg_file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *dg_follow_links(dg_arena *arena, const char *path) {
  for (int links = 0; links <= MOST_LINKS; links++) {
    char target[PATH_MAX] = "";
    const ssize_t length = readlink(path, target, sizeof target - 1);
    if (length < 0) return path;
    const size_t folder_length = target[0] == '/' ? 0 : (size_t)(dg_file_name(path) - path);
    char *next = memcpy(DG_NEW(arena, char, folder_length + length + 1), path, folder_length);
    memcpy(next + folder_length, target, length);
    path = next;
  }
  errno = ELOOP;
  return NULL;
}

// If the model has none, neither may the file keep the one that it inherits from its folder.
static bool copy_access_list(int file, const char *model) {
  char *list = malloc(XATTR_SIZE_MAX);
  if (!list) return false;
  const ssize_t bytes = getxattr(model, XATTR_NAME_POSIX_ACL_ACCESS, list, XATTR_SIZE_MAX);
  if (bytes <= 0) fremovexattr(file, XATTR_NAME_POSIX_ACL_ACCESS);
  const bool is_copied = bytes <= 0 || fsetxattr(file, XATTR_NAME_POSIX_ACL_ACCESS, list, bytes, 0) == 0;
  free(list);
  return is_copied;
}

// Only root can give a file away, and only members to a group. Any other group gets no more than everyone does. A
// file system that has no modes refuses fchmod, and that is no failure.
static void copy_permissions(int file, const char *model, const struct stat *status) {
  const bool has_group = !fchown(file, status->st_uid, status->st_gid) || !fchown(file, -1, status->st_gid);
  mode_t mode = status->st_mode & ACCESSPERMS;
  if (!has_group || !copy_access_list(file, model)) mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
  fchmod(file, mode);
}

FILE *dg_create_like(const char *path, const char *model) {
  struct stat status;
  const bool has_model = stat(model, &status) == 0;
  const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_model ? S_IRUSR | S_IWUSR : DEFFILEMODE);
  if (file < 0) return NULL;
  if (has_model) copy_permissions(file, model, &status);
  FILE *stream = fdopen(file, "wb");
  if (!stream) close(file), unlink(path);
  return stream;
}
