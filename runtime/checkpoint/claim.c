#include "checkpoint/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/replace.h"
#include "checkpoint/tables.h"

#define REMEDY "give each rank a path of its own, write from one rank only, or share the set with dg_set_share_mpi"

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double start_of_run;

__attribute__((constructor)) static void note_start_of_run(void) { start_of_run = now(); }

// This library does not link MPI. Slurm comes last, since under mpirun its number is that of the machine's daemon.
static bool find_rank(int *rank) {
  static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID",
                                          "SLURM_PROCID"};
  for (int i = 0; i < DG_COUNT(variables); i++) {
    const char *value = getenv(variables[i]);
    if (value) return *rank = (int)strtol(value, NULL, 10), true;
  }
  return false;
}

// The lock ends with the process, so a file that a kill leaves is no obstacle. A file system may have no locks; then
// ranks that write at the very same time find each other only at their next checkpoint.
static void lock_path(dg_arena *arena, const char *path, dg_claim *claim) {
  const char *file = dg_follow_links(arena, path);
  if (!file) return;
  const char *name = dg_file_name(file), *lock = dg_arena_format(arena, "%.*s.%s.lock", (int)(name - file), file, name);
  claim->lock = open(lock, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
  if (claim->lock < 0) return; // writing will fail too, and say why
  if (fcntl(claim->lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) && (errno == EAGAIN || errno == EACCES)) {
    close(claim->lock);
    dg_raise(DG_ERROR_FILE, "%s: another process is writing this checkpoint; " REMEDY, path);
  }
  claim->lock_path = lock;
}

typedef struct {
  dg_handles handles;
  dg_claim found;
} inquiry;

static void read_claim(void *context) {
  inquiry *self = context;
  const hid_t file = dg_open_checkpoint(&self->handles);
  dg_read_number(&self->handles, file, "rank", H5T_NATIVE_INT, &self->found.rank);
  dg_read_number(&self->handles, file, "written", H5T_NATIVE_DOUBLE, &self->found.time);
}

void dg_claim_path(dg_arena *arena, const char *path, dg_claim *claim) {
  claim->is_rank = find_rank(&claim->rank);
  if (!claim->is_rank) return;
  lock_path(arena, path, claim);
  claim->time = now();
  inquiry older = {{path, arena}};
  dg_begin_hdf5(&older.handles);
  const bool is_claimed = dg_guard(read_claim, &older) == DG_OK;
  dg_end_hdf5(&older.handles);
  if (is_claimed && older.found.rank != claim->rank && older.found.time > start_of_run)
    dg_raise(DG_ERROR_FILE, "%s: rank %d wrote this checkpoint during this run, and rank %d would replace it; " REMEDY,
             path, older.found.rank, claim->rank);
}

void dg_release_claim(dg_claim *claim) {
  if (!claim->lock_path) return;
  unlink(claim->lock_path);
  close(claim->lock);
}
