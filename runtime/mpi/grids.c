// dg_grid_split_mpi. A dg_grid is a plain struct that nobody destroys, so the caller's communicator keeps the ranks for
// it, as an attribute.
#include <threads.h>

#include "base/error.h"
#include "dg_mpi.h"
#include "mpi/communicator.h"

static int key = MPI_KEYVAL_INVALID;

static int release_with_communicator(MPI_Comm comm, int own_key, void *ranks, void *unused) {
  (void)comm, (void)own_key, (void)unused;
  ((dg_ranks *)ranks)->release(ranks);
  return MPI_SUCCESS;
}

static void create_key(void) { MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release_with_communicator, &key, NULL); }

dg_status dg_grid_split_mpi(MPI_Comm comm, dg_grid *grid) {
  static once_flag has_key = ONCE_FLAG_INIT;
  dg_ranks *fresh = NULL, *kept = NULL;
  dg_status status = dg_open_ranks("dg_grid_split_mpi", comm, &fresh);
  if (status != DG_OK) return status;
  call_once(&has_key, create_key);
  int is_kept = 0;
  status = DG_MPI(MPI_Comm_get_attr, comm, key, (void *)&kept, &is_kept);
  if (status == DG_OK && !is_kept) status = DG_MPI(MPI_Comm_set_attr, comm, key, kept = fresh);
  const bool is_spare = status != DG_OK || is_kept;
  status = fresh->agree(fresh, grid ? status : dg_fail(DG_ERROR_ARGUMENT, "dg_grid_split_mpi: the grid is NULL"));
  if (is_spare) fresh->release(fresh);
  if (status == DG_OK && grid) grid->ranks = kept;
  return status;
}
