// RUN: rm -rf %t && mkdir -p %t/out && cd %t
// RUN: dgc %S/Inputs/fields.dg -o fields.o && %{cc} -I. %s fields.o %{libdg} -o test && ./test
// RUN: (ls -A out; %{python} %S/Inputs/read_series.py 'out/a&b.pvd' again.old1/again.pvd) \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not=.tmp
//
// CHECK:      a&b.pvd
// CHECK-NEXT: a&b_000000.vtu
// CHECK-NEXT: a&b_000001.vtu
// CHECK-NEXT: 0.0 a&b_000000.vtu 0.0 1 1
// CHECK-NEXT: 0.3333333333333333 a&b_000001.vtu 0.3333333333333333 3 3
// CHECK-NEXT: 0.0 again_000000.vtu 0.0 1 1
// CHECK-NEXT: 1.0 again_000001.vtu 1.0 1 1
// CHECK-NEXT: 2.0 again_000002.vtu 2.0 1 1
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/xattr.h>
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

static bool exists(const char *path) { return access(path, F_OK) == 0; }

static mode_t mode_of(const char *path) {
  struct stat status;
  EXPECT(!stat(path, &status));
  return status.st_mode & 0777;
}

static void run_series(const char *path, dg_field *u, double value, int steps) {
  dg_series *series;
  fill(u, value);
  EXPECT_OK(dg_series_create(path, &series));
  EXPECT_ERROR(dg_series_write(series, 0, &(dg_output){"u"}, 1), DG_ERROR_ARGUMENT, "is NULL");
  for (int step = 0; step < steps; step++) EXPECT_OK(dg_series_write(series, step, &(dg_output){"u", u}, 1));
  dg_series_destroy(series);
}

// A run that is started again destroys nothing, whether or not it gets to a step.
static void test_starting_again(dg_field *u) {
  run_series("again.pvd", u, 1, 0);
  run_series("again.pvd", u, 1, 3);
  run_series("again.pvd", u, 2, 0);
  EXPECT(steps_listed("again.pvd") == 3 && !exists("again.old1"));

  write_text("again_000001.vtu.notes", "mine");
  EXPECT(!chmod("again.pvd", 0600) && !chmod("again_000000.vtu", 0640));
  run_series("again.pvd", u, 3, 1);
  EXPECT(steps_listed("again.pvd") == 1 && !exists("again_000001.vtu") && exists("again_000001.vtu.notes"));
  EXPECT(mode_of("again.pvd") == 0600 && mode_of("again.old1/again.pvd") == 0600 &&
         mode_of("again_000000.vtu") == 0640);

  EXPECT(!unlink("again.pvd"));
  run_series("again.pvd", u, 4, 1);
  EXPECT(exists("again.old2/again_000000.vtu"));

  write_text("notes.pvd", "mine");
  run_series("notes.pvd", u, 5, 1);
  EXPECT(exists("notes.old1/notes.pvd"));
}

// Steps from the time of the restart on are put aside, but not before there is a new one.
static void test_resuming(const dg_field *u) {
  const dg_output output = {"u", .field = u};
  dg_series *series;
  EXPECT_OK(dg_series_resume("resumed.pvd", 5, &series));
  for (int step = 0; step < 4; step++) EXPECT_OK(dg_series_write(series, step / 3.0, &output, 1));
  dg_series_destroy(series);
  EXPECT_OK(dg_series_resume("resumed.pvd", 2 / 3.0, &series));
  EXPECT(steps_listed("resumed.pvd") == 4);
  EXPECT_OK(dg_series_write(series, 2 / 3.0, &output, 1));
  EXPECT(steps_listed("resumed.pvd") == 3 && steps_listed("resumed.old1/resumed.pvd") == 2);
  EXPECT(exists("resumed_000001.vtu") && exists("resumed.old1/resumed_000002.vtu") && !exists("resumed_000003.vtu"));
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

// A file that is replaced keeps its permissions, whatever the umask, and a link stays one even if it leads nowhere yet.
static void test_permissions(const dg_field *u) {
  const dg_output output = {"u", .field = u};
  EXPECT(!symlink("../kept.vtu", "out/link.vtu"));
  EXPECT_OK(dg_vtu_write("out/link.vtu", &output, 1));
  for (const mode_t *mode = (mode_t[]){0600, 0664, 0}; *mode; mode++) {
    EXPECT(!chmod("kept.vtu", *mode));
    EXPECT_OK(dg_vtu_write("out/link.vtu", &output, 1));
    EXPECT(mode_of("kept.vtu") == *mode);
  }
  EXPECT(!unlink("out/link.vtu"));

  // In an access list that lets one more user read, the mode's bits for the group are not the group's rights.
  const struct {
    uint32_t version;
    struct posix_acl_xattr_entry entries[5];
  } list = {
      POSIX_ACL_XATTR_VERSION,
      {{ACL_USER_OBJ, 6, -1}, {ACL_USER, 4, getuid()}, {ACL_GROUP_OBJ, 0, -1}, {ACL_MASK, 4, -1}, {ACL_OTHER, 0, -1}}};
  char kept[sizeof list];
  const bool has_list = !setxattr("kept.vtu", "system.posix_acl_access", &list, sizeof list, 0);
  const bool is_given_away = !chown("kept.vtu", 4321, 8765);
  EXPECT_OK(dg_vtu_write("kept.vtu", &output, 1));
  EXPECT(!has_list || (getxattr("kept.vtu", "system.posix_acl_access", kept, sizeof kept) == sizeof list &&
                       !memcmp(kept, &list, sizeof list)));
  struct stat status;
  EXPECT(!is_given_away || (!stat("kept.vtu", &status) && status.st_uid == 4321 && status.st_gid == 8765));

  EXPECT(!chmod("kept.vtu", 0444));
  if (access("kept.vtu", W_OK) != 0)
    EXPECT_ERROR(dg_vtu_write("kept.vtu", &output, 1), DG_ERROR_FILE, "Permission denied");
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
  expect_refused(good, (dg_output){"overlong \xc0\xaf", .field = u}, "is not UTF-8");
  expect_refused(good, (dg_output){"surrogate \xed\xa0\x80", .field = u}, "is not UTF-8");
  expect_refused(good, (dg_output){"past Unicode \xf4\x90\x80\x80", .field = u}, "is not UTF-8");
  expect_refused((dg_output){.name = "v"}, good, "the field of \"v\" is NULL");
  expect_refused(good, (dg_output){"v", u, 0, 2}, "first = 0 and count = 2, but its field has 1 component");
  expect_refused(good, (dg_output){"v", u, 1, 0}, "first = 1");
  expect_refused(good, (dg_output){"v", u, .slice = &(dg_slice){0}}, "has a slice, but lies on a mesh");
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
  test_starting_again(u);
  test_destinations(u);
  test_permissions(u);
  test_refusals(plan, u);
  dg_field_destroy(u);
  fields_destroy(plan);
}
