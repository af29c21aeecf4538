#include "checkpoint/tables.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "checkpoint/entries.h"

#define CHECK(call) dg_check_hdf5(handles, call)
#define KEEP(call) dg_keep_handle(handles, call)

static _Noreturn void refuse_member(const dg_handles *handles, const char *name, const char *fault) {
  dg_raise(DG_ERROR_FILE, "%s: the checkpoint is damaged: its \"%s\" %s", handles->path, name, fault);
}

static bool has_attribute(dg_handles *handles, hid_t owner, const char *name) {
  const htri_t has = H5Aexists(owner, name);
  CHECK(has);
  return has;
}

static hid_t open_attribute(dg_handles *handles, hid_t owner, const char *name) {
  if (!has_attribute(handles, owner, name)) refuse_member(handles, name, "is missing");
  const hid_t attribute = KEEP(H5Aopen(owner, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(KEEP(H5Aget_space(attribute))) != 1)
    refuse_member(handles, name, "is not one value");
  return attribute;
}

// h5py and others write text of variable length.
const char *dg_read_text(dg_handles *handles, hid_t owner, const char *name) {
  const hid_t attribute = open_attribute(handles, owner, name), type = KEEP(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING) refuse_member(handles, name, "is not text");
  if (H5Tis_variable_str(type) > 0) {
    char *text = NULL, start[256];
    CHECK(H5Aread(attribute, type, &text));
    snprintf(start, sizeof start, "%s", text ? text : "");
    H5free_memory(text);
    return dg_arena_string(handles->arena, start);
  }
  char *text = DG_NEW(handles->arena, char, H5Tget_size(type) + 1);
  CHECK(H5Aread(attribute, type, text));
  return text;
}

void dg_read_number(dg_handles *handles, hid_t owner, const char *name, hid_t type, void *number) {
  CHECK(H5Aread(open_attribute(handles, owner, name), type, number));
}

static void check_readable(const char *path) {
  struct stat status;
  if (stat(path, &status) || access(path, R_OK))
    dg_raise(DG_ERROR_FILE, "%s: cannot read the file: %s", path, strerror(errno));
  if (!S_ISREG(status.st_mode)) dg_raise(DG_ERROR_FILE, "%s: cannot read the file: it is not a regular file", path);
}

static herr_t note_foreign(unsigned depth, const H5E_error2_t *error, void *is_foreign) {
  (void)depth;
  *(bool *)is_foreign |= error->min_num == H5E_NOTHDF5;
  return 0;
}

static hid_t open_file(dg_handles *handles, hid_t access) {
  const hid_t file = H5Fopen(handles->path, H5F_ACC_RDONLY, access);
  bool is_foreign = false;
  if (file < 0) H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_foreign, &is_foreign);
  if (is_foreign) dg_raise(DG_ERROR_FILE, "%s: this is not a checkpoint, nor any HDF5 file", handles->path);
  return KEEP(file);
}

hid_t dg_open_checkpoint(dg_handles *handles) {
  check_readable(handles->path);
  const hid_t access = KEEP(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MAJOR == 1 && H5_VERS_MINOR == 10 && H5_VERS_RELEASE >= 7)
  CHECK(H5Pset_file_locking(access, false, true)); // it is never written in place, and some file systems have no locks
#endif
  const hid_t file = open_file(handles, access);
  if (!has_attribute(handles, file, "format") ||
      strcmp(dg_read_text(handles, file, "format"), DG_CHECKPOINT_FORMAT) != 0)
    dg_raise(DG_ERROR_FILE, "%s: this is an HDF5 file, but not a checkpoint", handles->path);
  int version = 0;
  dg_read_number(handles, file, "version", H5T_NATIVE_INT, &version);
  if (version < 1 || version > DG_CHECKPOINT_VERSION)
    dg_raise(DG_ERROR_UNSUPPORTED,
             "%s: the checkpoint's format has version %d, and this library reads up to version %d", handles->path,
             version, DG_CHECKPOINT_VERSION);
  handles->has_checksums = version > 1;
  return file;
}

bool dg_has_member(dg_handles *handles, hid_t group, const char *name) {
  const htri_t has = H5Lexists(group, name, H5P_DEFAULT);
  CHECK(has);
  return has;
}

dg_open_table dg_open_file_table(dg_handles *handles, hid_t group, const char *name, int axes) {
  if (!dg_has_member(handles, group, name)) refuse_member(handles, name, "is missing");
  dg_open_table table = {KEEP(H5Dopen2(group, name, H5P_DEFAULT)), .axes = axes};
  table.space = KEEP(H5Dget_space(table.dataset));
  if (H5Sget_simple_extent_ndims(table.space) != axes) refuse_member(handles, name, "has the wrong number of axes");
  CHECK(H5Sget_simple_extent_dims(table.space, table.extents, NULL));
  return table;
}

void dg_read_rows(dg_handles *handles, dg_open_table *table, hid_t type, int64_t first, int64_t count, void *rows) {
  if (!count) return;
  const hsize_t starts[3] = {first}, extents[3] = {count, table->extents[1], table->extents[2]};
  const hid_t memory = KEEP(H5Screate_simple(table->axes, extents, NULL));
  CHECK(H5Sselect_hyperslab(table->space, H5S_SELECT_SET, starts, NULL, extents, NULL));
  CHECK(H5Dread(table->dataset, type, memory, table->space, H5P_DEFAULT, rows));
  dg_close_handles(handles, handles->open.count - 1);
  int64_t width = 1;
  for (int axis = 1; axis < table->axes; axis++) width *= (int64_t)table->extents[axis];
  table->checksum += dg_checksum(rows, first * width, count * width);
}

void dg_check_table(dg_handles *handles, const dg_open_table *table, const dg_ranks *ranks) {
  uint64_t found = dg_checksum_over(ranks, table->checksum), saved = found;
  if (handles->has_checksums) dg_read_number(handles, table->dataset, "checksum", H5T_NATIVE_UINT64, &saved);
  if (found == saved) return;
  char name[256] = "";
  H5Iget_name(table->dataset, name, sizeof name);
  refuse_member(handles, name, "does not match its checksum");
}
