// Times the kernels of physics.dg, and the same loops in scalar C, on the same values. It checks that they agree, and
// prints nanoseconds for each point: adjust, then that in C, then look_up, then that in C.
//
//   physics_time ELEMENTS smooth|scattered|sparse SECONDS
#include <string.h>

#include "../check.h"
#include "../stopwatch.h"
#include "physics.h"

enum { POINTS = 16 * 63, COLDEST = 150, ENTRIES = 200 };

static const double heating = 2.5e6 / 1004;

typedef struct {
  physics_plan *plan;
  int64_t count;
  double vapours[ENTRIES];
  double *dry, *water, *result;
  dg_field *dry_field, *water_field, *result_field;
} air;

static double vapour(double t) { return 611 * exp(5417 * (1 / 273.16 - 1 / t)); }
static double saturated(double t) { return vapour(t) / (461.5 * t); }

static double adjusted(double dry, double water) {
  double t = dry;
  if (!(water > saturated(dry))) return t;
  for (int turn = 0; turn < 1000; turn++) {
    const double most = saturated(t);
    const double change = (t - dry - heating * (water - most)) / (1 + heating * most * (5417 / t - 1) / t);
    t -= change;
    if (fabs(change) < 1e-7) break;
  }
  return t;
}

static void adjust_in_c(void *context) {
  const air *self = context;
  for (int64_t i = 0; i < self->count; i++) self->result[i] = adjusted(self->dry[i], self->water[i]);
}

// It does not check its index, as the kernel must.
static void look_up_in_c(void *context) {
  const air *self = context;
  for (int64_t i = 0; i < self->count; i++) {
    const double x = self->dry[i] - COLDEST;
    const int below = (int)x;
    self->result[i] = self->vapours[below] + (x - below) * (self->vapours[below + 1] - self->vapours[below]);
  }
}

static void adjust(void *context) {
  const air *self = context;
  check(physics_adjust(self->plan, self->dry_field, self->water_field, self->result_field));
}

static void look_up(void *context) {
  const air *self = context;
  check(physics_look_up(self->plan, self->dry_field, self->result_field));
}

static double *new_reals(int64_t count) {
  double *reals = calloc(count, sizeof *reals);
  if (!reals) fail("out of memory");
  return reals;
}

static dg_field *field_of(const air *self, const double *values) {
  dg_field *field;
  check(dg_field_create(physics_space_C(self->plan), 1, &field));
  check(dg_field_set(field, values));
  return field;
}

// From 265 to 305 K, so that rather more than half of the points are saturated; in sparse air, one in seven.
static void fill(air *self, const char *kind) {
  const bool is_smooth = strcmp(kind, "smooth") == 0;
  const double water = strcmp(kind, "sparse") == 0 ? 0.0041 : 0.012;
  self->dry = new_reals(self->count), self->water = new_reals(self->count), self->result = new_reals(self->count);
  for (int64_t i = 0; i < self->count; i++) {
    const int64_t element = i / POINTS, point = i % POINTS;
    const double x = 1e-3 * (double)element, z = 0.07 * (double)point;
    self->dry[i] = 285 + (is_smooth ? 10 * (sin(3 * x + z) + cos(z / 5 * x)) : 40 * drand48() - 20);
    self->water[i] = water;
  }
  for (int k = 0; k < ENTRIES; k++) self->vapours[k] = vapour(COLDEST + k);
  self->dry_field = field_of(self, self->dry);
  self->water_field = field_of(self, self->water);
  self->result_field = field_of(self, self->result);
}

static void compare(air *self, void (*kernel)(void *), void (*in_c)(void *), double seconds) {
  const double ours = best_seconds(kernel, self, seconds), theirs = best_seconds(in_c, self, seconds);
  double *found = new_reals(self->count);
  check(dg_field_get(self->result_field, found));
  for (int64_t i = 0; i < self->count; i++)
    if (!(fabs(found[i] / self->result[i] - 1) < 1e-12)) fail("the kernel and the C disagree");
  free(found);
  printf("%.6g %.6g\n", 1e9 * ours / (double)self->count, 1e9 * theirs / (double)self->count);
}

int main(int argc, char **argv) {
  if (argc != 4) fail("usage: physics_time ELEMENTS smooth|scattered|sparse SECONDS");
  const dg_box box = {DG_QUAD, {strtoll(argv[1], NULL, 10) / 4, 4}, .high = {1, 1}, .periodic = {true, true}};
  dg_mesh *mesh;
  air self = {0};
  check(dg_mesh_box(&box, &mesh));
  check(physics_create(mesh, &self.plan));
  self.count = dg_space_size(physics_space_C(self.plan));
  fill(&self, argv[2]);
  compare(&self, adjust, adjust_in_c, strtod(argv[3], NULL));
  compare(&self, look_up, look_up_in_c, strtod(argv[3], NULL));
}
