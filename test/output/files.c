// RUN: rm -rf %t && mkdir -p %t/out && cd %t
// RUN: dgc %S/Inputs/fields.dg -o fields.o && %{cc} -I. %s fields.o %{libdg} -o test && ./test
// RUN: (ls -A out; %{python} %S/Inputs/read_series.py 'out/a&b.pvd') \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not=.tmp
//
// CHECK:      a&b.pvd
// CHECK-NEXT: a&b_000000.vtu
// CHECK-NEXT: a&b_000001.vtu
// CHECK-NEXT: 0.0 a&b_000000.vtu 0.0 1 1
// CHECK-NEXT: 0.3333333333333333 a&b_000001.vtu 0.3333333333333333 3 3
#include <sys/stat.h>
#include <unistd.h>

#include "Inputs/expect.h"
#include "Inputs/full_disk.h"
#include "fields.h"

enum { ELEMENTS = 4, POINTS = ELEMENTS * 16 };

static fields_plan *make_plan(void) {
  dg_mesh *mesh;
  fields_plan *plan;
  EXPECT_OK(dg_mesh_box(&(dg_box){DG_QUAD, {2, 2}, .high = {1, 1}, .periodic = {true, true}}, &mesh));
  EXPECT_OK(fields_create(mesh, 1, &plan));
  dg_mesh_destroy(mesh);
  return plan;
}

static void fill(dg_field *field, double value) {
  double values[POINTS];
  for (int p = 0; p < POINTS; p++) values[p] = value;
  EXPECT_OK(dg_field_set(field, values));
}

// The second step fails, and the series goes on without it. So does an attempt to write over the first.
static void test_series(dg_field *u) {
  const dg_output output = {"u", .field = u};
  dg_series *series;
  EXPECT_ERROR(dg_series_create("absent/a.pvd", &series), DG_ERROR_FILE,
               "absent/a.pvd: cannot write the file: No such");
  EXPECT(!series);
  EXPECT_OK(dg_series_create("out/a&b.pvd", &series));
  fill(u, 1);
  EXPECT_OK(dg_series_write(series, 0, &output, 1));

  fill(u, 2);
  limit_file_size(2000);
  EXPECT_ERROR(dg_series_write(series, 0.25, &output, 1), DG_ERROR_FILE, "a&b_000001.vtu: cannot write the file");
  EXPECT_ERROR(dg_vtu_write("out/a&b_000000.vtu", &output, 1), DG_ERROR_FILE, "File too large");
  limit_file_size(0);
  EXPECT_ERROR(dg_series_write(series, NAN, &output, 1), DG_ERROR_ARGUMENT, "the time is nan");

  fill(u, 3);
  EXPECT_OK(dg_series_write(series, 1. / 3, &output, 1));
  dg_series_destroy(series);
}

static int steps_listed(const char *path) {
  char line[256];
  int count = 0;
  FILE *file = fopen(path, "r");
  EXPECT(file);
  while (fgets(line, sizeof line, file)) count += strstr(line, "<DataSet") != NULL;
  fclose(file);
  return count;
}

static void write_text(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  EXPECT(file && fputs(text, file) >= 0 && !fclose(file));
}

// Steps from the time of the restart on are dropped, but not before there is a new one.
static void test_resuming(const dg_field *u) {
  const dg_output output = {"u", .field = u};
  dg_series *series;
  EXPECT_OK(dg_series_resume("resumed.pvd", 5, &series));
  for (int step = 0; step < 4; step++) EXPECT_OK(dg_series_write(series, step / 3.0, &output, 1));
  dg_series_destroy(series);
  EXPECT_OK(dg_series_resume("resumed.pvd", 2 / 3.0, &series));
  EXPECT(steps_listed("resumed.pvd") == 4);
  EXPECT_OK(dg_series_write(series, 2 / 3.0, &output, 1));
  EXPECT(steps_listed("resumed.pvd") == 3);
  dg_series_destroy(series);

  write_text("other.pvd", "<Collection>\n<DataSet timestep=\"0\" file=\"mine.vtu\"/>\n</Collection>\n");
  EXPECT_ERROR(dg_series_resume("other.pvd", 1, &series), DG_ERROR_FILE, "other.pvd:2: this is not step 0");
  write_text("other.pvd", "notes\n");
  EXPECT_ERROR(dg_series_resume("other.pvd", 1, &series), DG_ERROR_FILE, "not a whole .pvd file");
}

static void test_destinations(const dg_field *u) {
  const dg_output output = {"u", .field = u};
  struct stat status;
  umask(027);
  EXPECT_OK(dg_vtu_write("target.vtu", &output, 1));
  EXPECT(!stat("target.vtu", &status) && (status.st_mode & 0777) == 0640);
  EXPECT(!truncate("target.vtu", 0) && !symlink("target.vtu", "link.vtu") && !mkfifo("pipe.vtu", 0600));
  EXPECT_OK(dg_vtu_write("link.vtu", &output, 1));
  EXPECT(!stat("target.vtu", &status) && status.st_size > 0);
  EXPECT_ERROR(dg_vtu_write("pipe.vtu", &output, 1), DG_ERROR_FILE, "is not a regular file");
}

static void expect_refused(dg_output first, dg_output second, const char *words) {
  EXPECT_ERROR(dg_vtu_write("out/refused.vtu", (dg_output[]){first, second}, 2), DG_ERROR_ARGUMENT, words);
}

static void expect_space_refused(dg_output good, const dg_space *space, const char *words) {
  dg_field *field;
  EXPECT_OK(dg_field_create(space, 1, &field));
  expect_refused(good, (dg_output){"v", .field = field}, words);
  dg_field_destroy(field);
}

static void test_refusals(const fields_plan *plan, const dg_field *u) {
  const dg_output good = {"u", .field = u};
  EXPECT_ERROR(dg_vtu_write(NULL, &good, 1), DG_ERROR_ARGUMENT, "the path is NULL");
  EXPECT_ERROR(dg_vtu_write("out/refused.vtu", &good, 0), DG_ERROR_ARGUMENT, "there are no outputs");
  expect_refused(good, good, "two outputs are named \"u\"");
  expect_refused(good, (dg_output){.field = u}, "output 1 has no name");
  expect_refused(good, (dg_output){"caf\xe9", .field = u}, "is not UTF-8");
  expect_refused((dg_output){.name = "v"}, good, "the field of \"v\" is NULL");
  expect_refused(good, (dg_output){"v", u, 0, 2}, "first = 0 and count = 2, but its field has 1 component");
  expect_refused(good, (dg_output){"v", u, 1, 0}, "first = 1");
  expect_space_refused(good, fields_space_Q(plan), "project it onto a nodal space");
  expect_space_refused(good, dg_space_faces(fields_space_V(plan)), "lies on faces");
  expect_space_refused(good, fields_space_Probes(plan), "lies on Probes, which has no mesh");
  fields_plan *other = make_plan();
  expect_space_refused(good, fields_space_V(other), "\"u\" and \"v\" lie on different meshes");
  fields_destroy(other);
}

int main(void) {
  fields_plan *plan = make_plan();
  dg_field *u;
  EXPECT_OK(dg_field_create(fields_space_V(plan), 1, &u));
  test_series(u);
  test_resuming(u);
  test_destinations(u);
  test_refusals(plan, u);
  dg_field_destroy(u);
  fields_destroy(plan);
}
