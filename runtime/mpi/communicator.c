#include "mpi/communicator.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include "base/arena.h"
#include "base/error.h"

static const int64_t largest_message = 1 << 30; // MPI counts in int

static MPI_Comm comm_of(const dg_ranks *ranks) { return ((const dg_communicator *)ranks)->comm; }

dg_status dg_mpi_status(int code, const char *function) {
  if (code == MPI_SUCCESS) return DG_OK;
  char meaning[MPI_MAX_ERROR_STRING] = "no more is known";
  int length = 0;
  MPI_Error_string(code, meaning, &length);
  return dg_fail(DG_ERROR_MPI, "%s failed: %s", function, meaning);
}

static bool has_finalized(void) {
  int has = 0;
  MPI_Finalized(&has);
  return has;
}

dg_status dg_mpi_is_running(void) {
  return has_finalized() ? dg_fail(DG_ERROR_MPI, "MPI is not running: MPI_Finalize has been called") : DG_OK;
}

// Between two ranks, or from one to all -------------------------------------------------------------------------------

static int piece_of(int64_t bytes, int64_t done) { return (int)DG_MIN(bytes - done, largest_message); }

static dg_status send(const dg_ranks *ranks, int to, const void *bytes, size_t count) {
  dg_status status = DG_OK;
  for (int64_t done = 0; !status && done < (int64_t)count; done += largest_message)
    status =
        DG_MPI(MPI_Send, (const char *)bytes + done, piece_of(count, done), MPI_BYTE, to, DG_PLAIN_TAG, comm_of(ranks));
  return status;
}

static dg_status receive(const dg_ranks *ranks, int from, void *bytes, size_t count) {
  dg_status status = DG_OK;
  for (int64_t done = 0; !status && done < (int64_t)count; done += largest_message)
    status = DG_MPI(MPI_Recv, (char *)bytes + done, piece_of(count, done), MPI_BYTE, from, DG_PLAIN_TAG, comm_of(ranks),
                    MPI_STATUS_IGNORE);
  return status;
}

static dg_status broadcast(const dg_ranks *ranks, void *bytes, size_t count) {
  dg_status status = DG_OK;
  for (int64_t done = 0; !status && done < (int64_t)count; done += largest_message)
    status = DG_MPI(MPI_Bcast, (char *)bytes + done, piece_of(count, done), MPI_BYTE, 0, comm_of(ranks));
  return status;
}

// Among all -----------------------------------------------------------------------------------------------------------

static dg_status trade_counts(const dg_ranks *ranks, const int64_t *outgoing, int64_t *incoming) {
  return DG_MPI(MPI_Alltoall, outgoing, 1, MPI_INT64_T, incoming, 1, MPI_INT64_T, comm_of(ranks));
}

static dg_status trade(const dg_ranks *ranks, const char *outgoing, const int64_t *to, char *incoming,
                       const int64_t *from) {
  MPI_Request *requests = ((const dg_communicator *)ranks)->requests;
  for (int64_t done = 0;; done += largest_message) {
    dg_status status = DG_OK;
    int count = 0;
    for (int r = 0; r < ranks->count; r++) {
      const int64_t arriving = from[r + 1] - from[r], leaving = to[r + 1] - to[r];
      if (!status && arriving > done)
        status = DG_MPI(MPI_Irecv, incoming + from[r] + done, piece_of(arriving, done), MPI_BYTE, r, DG_PLAIN_TAG,
                        comm_of(ranks), &requests[count++]);
      if (!status && leaving > done)
        status = DG_MPI(MPI_Isend, outgoing + to[r] + done, piece_of(leaving, done), MPI_BYTE, r, DG_PLAIN_TAG,
                        comm_of(ranks), &requests[count++]);
    }
    if (!status) status = DG_MPI(MPI_Waitall, count, requests, MPI_STATUSES_IGNORE);
    if (status || !count) return status;
  }
}

// Turns a double's bits into an integer in the same order, and back.
static void flip_negative(double *value) {
  int64_t bits = 0;
  memcpy(&bits, value, sizeof bits);
  if (bits < 0) bits ^= INT64_MAX;
  memcpy(value, &bits, sizeof bits);
}

// MPI_MAX and MPI_MIN may drop a NaN. As integers, a NaN without a sign is above all numbers.
static dg_status reduce(const dg_ranks *ranks, dg_reduction reduction, double *values, int count) {
  if (reduction == DG_SUM)
    return DG_MPI(MPI_Allreduce, MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, comm_of(ranks));
  const double sign = reduction == DG_MINIMUM ? -1 : 1;
  for (double *value = values; value < values + count; value++) {
    *value = isnan(*value) ? fabs(*value) : sign * *value;
    flip_negative(value);
  }
  const dg_status status = DG_MPI(MPI_Allreduce, MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MAX, comm_of(ranks));
  for (double *value = values; value < values + count; value++) {
    flip_negative(value);
    *value *= sign;
  }
  return status;
}

static dg_status agree(const dg_ranks *ranks, dg_status own) {
  int first = own == DG_OK ? ranks->count : ranks->rank;
  dg_status status = DG_MPI(MPI_Allreduce, MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm_of(ranks));
  if (status != DG_OK || first == ranks->count) return status;
  struct {
    dg_status status;
    char sentence[1024];
  } failure = {own};
  snprintf(failure.sentence, sizeof failure.sentence, first ? "%s (on rank %d)" : "%s", dg_error(), first);
  status = DG_MPI(MPI_Bcast, &failure, sizeof failure, MPI_BYTE, first, comm_of(ranks));
  return status != DG_OK ? status : dg_fail(failure.status, "%s", failure.sentence);
}

// Its life ------------------------------------------------------------------------------------------------------------

static void release(dg_ranks *ranks) {
  dg_communicator *own = (dg_communicator *)ranks;
  const bool is_running = !has_finalized();
  dg_close_channels(own, is_running);
  if (is_running) MPI_Comm_free(&own->comm);
  free(own->requests);
  free(own);
}

static dg_status duplicate_comm(const dg_ranks *like, MPI_Comm comm, dg_ranks **copy) {
  dg_communicator made = {*like};
  dg_status status = DG_MPI(MPI_Comm_dup, comm, &made.comm);
  if (status != DG_OK) return status;
  MPI_Comm_set_errhandler(made.comm, MPI_ERRORS_RETURN);
  made.requests = calloc(like->count, 2 * sizeof(MPI_Request));
  dg_communicator *kept = made.requests ? malloc(sizeof made) : NULL;
  status = agree(&made.ranks, kept ? DG_OK : dg_fail(DG_ERROR_MEMORY, "out of memory: could not allocate the ranks"));
  if (kept && status == DG_OK) {
    *kept = made;
    *copy = &kept->ranks;
    return DG_OK;
  }
  MPI_Comm_free(&made.comm);
  free(made.requests);
  free(kept);
  return status;
}

static dg_status duplicate(const dg_ranks *ranks, dg_ranks **copy) {
  return duplicate_comm(ranks, comm_of(ranks), copy);
}

#ifdef MPIX_CUDA_AWARE_SUPPORT
// Before version 5, the query tells only how the library was built, and not whether its transports take device memory.
// A program may run with another version than it was built with.
static bool open_mpi_is_cuda_aware(void) {
  static const char name[] = "Open MPI v";
  char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
  int length = 0;
  MPI_Get_library_version(version, &length);
  return strncmp(version, name, strlen(name)) == 0 && strtol(version + strlen(name), NULL, 10) >= 5 &&
         MPIX_Query_cuda_support();
}
#else
static bool open_mpi_is_cuda_aware(void) { return false; }
#endif

static bool is_cuda_aware(void) {
  const char *setting = getenv("DG_CUDA_AWARE_MPI");
  return setting && *setting ? strcmp(setting, "0") != 0 : open_mpi_is_cuda_aware();
}

static dg_status find_place(MPI_Comm comm, dg_ranks *ranks) {
  MPI_Comm machine;
  const dg_status status = DG_MPI(MPI_Comm_split_type, comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  if (status != DG_OK) return status;
  MPI_Comm_rank(comm, &ranks->rank);
  MPI_Comm_size(comm, &ranks->count);
  MPI_Comm_rank(machine, &ranks->rank_on_machine);
  return DG_MPI(MPI_Comm_free, &machine);
}

dg_status dg_open_ranks(const char *caller, MPI_Comm comm, dg_ranks **ranks) {
  int has_started = 0, joins_two_groups = 0;
  MPI_Initialized(&has_started);
  if (!has_started || has_finalized())
    return dg_fail(DG_ERROR_MPI, "%s: MPI is not running; call this between MPI_Init and MPI_Finalize", caller);
  if (comm == MPI_COMM_NULL) return dg_fail(DG_ERROR_ARGUMENT, "%s: the communicator is MPI_COMM_NULL", caller);
  MPI_Comm_test_inter(comm, &joins_two_groups);
  if (joins_two_groups) return dg_fail(DG_ERROR_ARGUMENT, "%s: the communicator is an intercommunicator", caller);

  dg_ranks like = {.takes_device_memory = is_cuda_aware(),
                   .duplicate = duplicate,
                   .release = release,
                   .agree = agree,
                   .reduce = reduce,
                   .broadcast = broadcast,
                   .trade_counts = trade_counts,
                   .trade = trade,
                   .send = send,
                   .receive = receive,
                   .open = dg_open_channel,
                   .start = dg_start_channel,
                   .advance = dg_advance_channel,
                   .finish = dg_finish_channel};
  const dg_status status = find_place(comm, &like);
  return status != DG_OK ? status : duplicate_comm(&like, comm, ranks);
}
