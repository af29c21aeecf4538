// Times a kernel in turn with a copy of its fields, and prints the best seconds of each.
//
//   copy_ratio CELLS...
//
// The module is named `copied`. With CONF_AXES it is test/programs/vlasov.dg, on a grid of so many cells along each
// axis, and f is copied. Otherwise it is atmosphere.dg on a square, and all the arguments of `step` are copied.
#include <stdio.h>
#include <string.h>

#include "../arguments.h"
#include "../stopwatch.h"
#include "copied.h"

enum { TURNS = 15 };

static copied_plan *plan;
static dg_field *fields[3];

#ifdef CONF_AXES

static dg_field *new_signed_field(const dg_space *space, int components) {
  double *values = new_values(space, components);
  for (int64_t i = 0; i < dg_space_size(space) * components; i++) values[i] = 2 * (values[i] - 1);
  dg_field *field = new_field(space, components);
  check(dg_field_set(field, values));
  free(values);
  return field;
}

// Returns how many reals to copy.
static int64_t prepare(int axes, char **cells) {
  dg_grid grids[2] = {0};
  for (int a = 0; a < axes; a++) {
    dg_grid *grid = &grids[a >= CONF_AXES];
    const int i = a >= CONF_AXES ? a - CONF_AXES : a;
    grid->cells[i] = strtoll(cells[a], NULL, 10), grid->low[i] = -6, grid->high[i] = 6,
    grid->periodic[i] = a < CONF_AXES;
  }
  check(copied_create(&grids[0], &grids[1], &plan));
  for (int k = 0; k < 3; k++)
    fields[k] = k == 1 ? new_signed_field(copied_space_X(plan), 6) : new_signed_field(copied_space_Z(plan), 1);
  return dg_space_size(copied_space_Z(plan));
}

static dg_status call(void) { return copied_gkeyll_rhs(plan, fields[0], fields[1], fields[2]); }

#else

static int64_t prepare(int axes, char **cells) {
  dg_box box = {DG_QUAD, .high = {1, 1}, .periodic = {true, true}};
  for (int a = 0; a < axes && a < 2; a++) box.cells[a] = strtoll(cells[a], NULL, 10);
  dg_mesh *mesh;
  check(dg_mesh_box(&box, &mesh));
  check(copied_create(mesh, &plan));
  dg_mesh_destroy(mesh);
  for (int k = 0; k < 3; k++) fields[k] = new_field(copied_space_C(plan), 1 + (k == 1));
  return 4 * dg_space_size(copied_space_C(plan));
}

static dg_status call(void) { return copied_step(plan, fields[0], fields[1], fields[2], 1e-6); }

#endif

int main(int argc, char **argv) {
  const size_t bytes = prepare(argc - 1, argv + 1) * sizeof(double);
  char *volatile from = malloc(bytes), *volatile to = malloc(bytes);
  if (!from || !to) fail("out of memory");
  memset(from, 1, bytes);
  double ours = INFINITY, copying = INFINITY;
  for (int turn = 0; turn < TURNS; turn++) {
    const double start = wall_seconds();
    check(call());
    const double middle = wall_seconds();
    memcpy(to, from, bytes);
    copying = fmin(copying, wall_seconds() - middle), ours = fmin(ours, middle - start);
  }
  printf("%.9g %.9g\n", ours, copying);
  free(from);
  free(to);
}
