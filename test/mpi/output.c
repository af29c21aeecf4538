// Files in pieces, read back by VTK. Of the four ranks, one has no element.
//
// RUN: %{set-up} && mkdir out
// RUN: build %s fields %S/../output/Inputs/fields.dg && %{mpirun} 4 ./output
// RUN: (ls -A out; %{python} %S/Inputs/read_pieces.py out/flow.pvtu out/series.pvd out/series.old1/series.pvd) \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not=.tmp
// RUN: test "$(stat -c %%a out/series_000000* | uniq)" = 600
//
// CHECK:      flow.pvtu
// CHECK-COUNT-3: flow_rank000{{.}}.vtu
// CHECK-NEXT: series.old1
// CHECK-NEXT: series.pvd
// CHECK-NEXT: series_000000.pvtu
// CHECK-COUNT-3: series_000000_rank000{{.}}.vtu
// CHECK-NEXT: series_000001.vtu
// CHECK-NEXT: flow.pvtu: 3 pieces, tags [1, 2, 3], u = 1 x, time None
// CHECK-NEXT: series_000000.pvtu: 3 pieces, tags [1, 2, 3], u = 3 x, time 0.5
// CHECK-NEXT: series_000001.vtu: 1 pieces, tags [1, 2, 3], u = 4 x, time 1.5
// CHECK-NEXT: series_000000.pvtu: 3 pieces, tags [1, 2, 3], u = 5 x, time 7.0
#include <sys/stat.h>

#include "Inputs/full_disk.h"
#include "fields.h"
#include "mpi/Inputs/spread.h"

typedef struct {
  fields_plan *plan;
  sample u;
  dg_output outputs[2];
} state;

static state create_state(dg_mesh *mesh) {
  state made;
  EXPECT_OK(fields_create(mesh, 0, &made.plan));
  dg_mesh_destroy(mesh);
  made.u = new_sample(fields_space_V(made.plan), 2, 1);
  const sample tags = new_sample(fields_space_Omega(made.plan), 2, 1);
  for (int64_t e = 0; e < tags.size; e++) tags.values[e] = (double)tags.tags[e];
  made.outputs[0] = (dg_output){"u", made.u.field};
  made.outputs[1] = (dg_output){"tag", stored(tags).field};
  return made;
}

static const dg_output *with_slope(const state *self, double slope) {
  for (int64_t p = 0; p < self->u.size; p++) self->u.values[p] = slope * self->u.coords[2 * p];
  stored(self->u);
  return self->outputs;
}

// The disk of the last rank that has an element is full, so no rank's piece is replaced.
static void test_full_disk(const state *spread) {
  if (over_ranks(MPI_MAX, spread->u.size ? rank : 0) == rank) limit_file_size(100);
  EXPECT_ERROR_ON_ALL(dg_vtu_write("out/flow.pvtu", with_slope(spread, 2), 2), DG_ERROR_FILE, "File too large");
  limit_file_size(0);
}

// Its files are private, and so are those of the run that takes their names.
static void write_earlier_run(const state *spread) {
  dg_series *series;
  EXPECT_OK(dg_series_create("out/series.pvd", &series));
  const mode_t usual = umask(077);
  EXPECT_OK(dg_series_write(series, 7, with_slope(spread, 5), 2));
  umask(usual);
  dg_series_destroy(series);
}

int main(void) {
  start_mpi();
  const dg_box box = {DG_QUAD, {3, 1}, .high = {3, 1}};
  dg_mesh *mesh;
  EXPECT_OK(dg_mesh_box_mpi(MPI_COMM_WORLD, &box, &mesh));
  const state spread = create_state(mesh);
  EXPECT_OK(dg_vtu_write("out/flow.vtu", with_slope(&spread, 1), 2));
  test_full_disk(&spread);
  EXPECT_ERROR_ON_ALL(dg_vtu_write("absent/flow.pvtu", spread.outputs, 2), DG_ERROR_FILE, "absent/flow.pvtu");
  EXPECT_ERROR_ON_ALL(dg_vtu_write(rank == 2 ? NULL : "out/a.pvtu", spread.outputs, 2), DG_ERROR_ARGUMENT, "is NULL");

  write_earlier_run(&spread);
  dg_series *series;
  EXPECT_OK(dg_series_create("out/series.pvd", &series));
  EXPECT_OK(dg_series_write(series, 0.5, with_slope(&spread, 3), 2));
  EXPECT_ERROR_ON_ALL(dg_series_write(series, rank == 1 ? NAN : 1, spread.outputs, 2), DG_ERROR_ARGUMENT, "is nan");
  dg_series_destroy(series);
  MPI_Finalize();

  // One process carries the series on.
  if (rank > 0) return 0;
  EXPECT_OK(dg_mesh_box(&box, &mesh));
  const state whole = create_state(mesh);
  EXPECT_OK(dg_series_resume("out/series.pvd", 1, &series));
  EXPECT_OK(dg_series_write(series, 1.5, with_slope(&whole, 4), 2));
}
