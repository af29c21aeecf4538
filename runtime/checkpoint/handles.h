// HDF5 the way libdg works: a failure raises, nothing is printed, and whatever was opened is closed at the end.
#pragma once

#include <hdf5.h>

#include "base/arena.h"

// Starts as {path, arena}.
typedef struct {
  const char *path;
  dg_arena *arena;
  DG_LIST(hid_t) open;
  H5E_auto2_t callers_printer;
  void *callers_stream;
  bool has_checksums; // of the file that has been opened
} dg_handles;

void dg_begin_hdf5(dg_handles *handles);
void dg_end_hdf5(dg_handles *handles);

// Raises if an HDF5 call has returned a failure, with the library's own reason.
void dg_check_hdf5(const dg_handles *handles, int64_t result);

// The same, for a handle that is then closed at the end, or by dg_close_handles.
hid_t dg_keep_handle(dg_handles *handles, hid_t handle);
void dg_close_handles(dg_handles *handles, int64_t count_to_leave);
