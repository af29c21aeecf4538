// A .pvd file lists the .vtu file and the time of each step. It is replaced after each step's own file is complete, so
// a run may be looked at while it goes on, or be killed.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/error.h"
#include "output/vtu.h"
#include "output/xml.h"

enum { SUFFIX_BYTES = sizeof "_9223372036854775807.vtu" };

struct dg_series {
  dg_arena arena;
  const char *path;
  char *step_path; // the path without ".pvd", and then room for a suffix
  size_t stem_length;
  DG_LIST(double) times;
};

static const char *step_path(dg_series *series, int64_t step) {
  snprintf(series->step_path + series->stem_length, SUFFIX_BYTES, "_%06" PRId64 ".vtu", step);
  return series->step_path;
}

static const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static void write_collection(dg_writer *writer, void *context) {
  dg_series *series = context;
  dg_print(writer, "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
  for (int64_t step = 0; step < series->times.count; step++) {
    dg_print(writer, "  <DataSet timestep=\"%.17g\" part=\"0\"", series->times.items[step]);
    dg_print_attribute(writer, "file", last_part(step_path(series, step)));
    dg_print(writer, "/>\n");
  }
  dg_print(writer, "</Collection>\n</VTKFile>\n");
}

static void copy_paths(void *context) {
  dg_series *series = context;
  const char *extension = strrchr(series->path, '.');
  series->stem_length =
      extension && !strcmp(extension, ".pvd") ? (size_t)(extension - series->path) : strlen(series->path);
  series->step_path = DG_NEW(&series->arena, char, series->stem_length + SUFFIX_BYTES);
  memcpy(series->step_path, series->path, series->stem_length);
  series->path = dg_arena_string(&series->arena, series->path);
}

dg_status dg_series_create(const char *path, dg_series **series) {
  if (series) *series = NULL;
  if (!path || !series) return dg_fail(DG_ERROR_ARGUMENT, "dg_series_create: the %s is NULL", path ? "series" : "path");
  if (!dg_is_xml_text(last_part(path)))
    return dg_fail(DG_ERROR_ARGUMENT, "dg_series_create: the file's name is not UTF-8, or has a control character");
  dg_series *made = calloc(1, sizeof *made);
  if (!made) return dg_fail(DG_ERROR_MEMORY, "out of memory: could not allocate a series");
  made->path = path;
  dg_status status = dg_guard(copy_paths, made);
  if (status == DG_OK) status = dg_write_whole_file(path, write_collection, made); // a bad path fails now, not mid-run
  if (status == DG_OK)
    *series = made;
  else
    dg_series_destroy(made);
  return status;
}

static void make_room_for_step(void *context) {
  dg_series *series = context;
  series->times.items = dg_arena_make_room(&series->arena, series->times.items, series->times.count,
                                           &series->times.capacity, sizeof(double));
}

dg_status dg_series_write(dg_series *series, double time, const dg_output *outputs, int output_count) {
  if (!series) return dg_fail(DG_ERROR_ARGUMENT, "dg_series_write: the series is NULL");
  if (!isfinite(time)) return dg_fail(DG_ERROR_ARGUMENT, "dg_series_write: the time is %g", time);
  dg_status status = dg_guard(make_room_for_step, series);
  if (status == DG_OK)
    status = dg_vtu_write_at("dg_series_write", step_path(series, series->times.count), &time, outputs, output_count);
  if (status != DG_OK) return status;

  series->times.items[series->times.count++] = time;
  status = dg_write_whole_file(series->path, write_collection, series);
  if (status != DG_OK) series->times.count--;
  return status;
}

void dg_series_destroy(dg_series *series) {
  if (!series) return;
  dg_arena_free(&series->arena);
  free(series);
}
