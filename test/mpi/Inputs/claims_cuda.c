// Makes Open MPI pass for a version, OPEN_MPI_VERSION in the environment, that was built with CUDA.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int MPIX_Query_cuda_support(void) { return 1; }

int MPI_Get_library_version(char *version, int *length) {
  *length =
      snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "Open MPI v%s, package: Open MPI", getenv("OPEN_MPI_VERSION"));
  return MPI_SUCCESS;
}
