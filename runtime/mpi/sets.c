// dg_set_share_mpi: gives a plan's set the ranks over which it is reduced.
#include "base/error.h"
#include "dg_mpi.h"
#include "mpi/communicator.h"
#include "plan/layout/domain.h"
#include "plan/layout/space.h"

static dg_status check_space(const dg_space *space) {
  if (!space) return dg_fail(DG_ERROR_ARGUMENT, "dg_set_share_mpi: the space is NULL");
  if (dg_first_set_of(space->domain)->axis)
    return dg_fail(DG_ERROR_ARGUMENT,
                   "dg_set_share_mpi: %s is on a grid; call dg_grid_split_mpi before you create the plan", space->name);
  if (!space->mesh) return DG_OK;
  return dg_fail(DG_ERROR_ARGUMENT, "dg_set_share_mpi: %s is on a mesh, which has the ranks that it was made with",
                 space->name);
}

dg_status dg_set_share_mpi(MPI_Comm comm, const dg_space *space) {
  dg_ranks *ranks = NULL;
  dg_status status = dg_open_ranks("dg_set_share_mpi", comm, &ranks);
  if (status != DG_OK) return status;
  status = ranks->agree(ranks, check_space(space));
  dg_ranks *spare = ranks;
  if (status == DG_OK && space) spare = *space->domain->sharers, *space->domain->sharers = ranks;
  if (spare) spare->release(spare);
  return status;
}
