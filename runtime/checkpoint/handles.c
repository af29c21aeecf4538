#include "checkpoint/handles.h"

#include <stdio.h>

#include "base/error.h"

enum { REASON_BYTES = 256 };

void dg_begin_hdf5(dg_handles *handles) {
  H5Eget_auto2(H5E_DEFAULT, &handles->callers_printer, &handles->callers_stream);
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void dg_end_hdf5(dg_handles *handles) {
  dg_close_handles(handles, 0);
  H5Eset_auto2(H5E_DEFAULT, handles->callers_printer, handles->callers_stream);
}

static herr_t note_innermost(unsigned depth, const H5E_error2_t *error, void *reason) {
  if (depth == 0 && error->desc) snprintf(reason, REASON_BYTES, "%s", error->desc);
  return 0;
}

void dg_check_hdf5(const dg_handles *handles, int64_t result) {
  if (result >= 0) return;
  char reason[REASON_BYTES] = "no more is known";
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_innermost, reason);
  dg_raise(DG_ERROR_FILE, "%s: HDF5 reports: %s", handles->path, reason);
}

hid_t dg_keep_handle(dg_handles *handles, hid_t handle) {
  dg_check_hdf5(handles, handle);
  DG_PUSH(handles->arena, handles->open, handle);
  return handle;
}

void dg_close_handles(dg_handles *handles, int64_t count_to_leave) {
  while (handles->open.count > count_to_leave) H5Idec_ref(handles->open.items[--handles->open.count]);
}
