// Times a flow's right-hand side on a periodic box, and a device-to-device copy that moves as many bytes as the report
// says it does. Usage: speed NAME SHAPE BYTES_PER_ELEMENT MEGABYTES [heading]
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../check.h"
#include "../gas.h"
#include "../stopwatch.h"
#include "cuda/driver.h"
#include "speed.h"

enum { ROUNDS = 5, CALLS = 10 };

// libdg has loaded the driver by now.
static void *from_driver(const char *name) {
  void *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  if (!function) fail("the driver lacks a function");
  return function;
}

typedef struct {
  speed_plan *plan;
  dg_field *u, *du;
  int (*copy)(void *to, void *from, size_t bytes);
  void *from, *to;
  size_t bytes;
} bench;

static void queue_rhs(const bench *b) { check(speed_rhs(b->plan, b->u, b->du)); }

static void queue_copy(const bench *b) {
  check(dg_cuda_enter());
  if (b->copy(b->to, b->from, b->bytes)) fail("cuMemcpyDtoD failed");
  check(dg_cuda_leave(DG_OK));
}

// Calls are queued back to back, as in a solver, so the host's wait is paid once.
static double seconds_for(void (*queue)(const bench *), const bench *b, int calls) {
  const double start = wall_seconds();
  for (int call = 0; call < calls; call++) queue(b);
  check(dg_wait());
  return (wall_seconds() - start) / calls;
}

static dg_mesh *make_box(const char *name, double elements) {
  const dg_shape shape = strcmp(name, "quad") == 0 ? DG_QUAD : strcmp(name, "tet") == 0 ? DG_TET : DG_HEX;
  const int64_t n = llround(fmax(2, shape == DG_QUAD ? sqrt(elements) : cbrt(elements / (shape == DG_TET ? 6 : 1))));
  dg_mesh *mesh;
  check(dg_mesh_box(&(dg_box){shape, {n, n, n}, .high = {1, 1, 1}, .periodic = {true, true, true}}, &mesh));
  return mesh;
}

// Returns the number of unknowns.
static int64_t make_gas(bench *b, int variables) {
  const int64_t count = dg_space_size(speed_space_V(b->plan)) * variables;
  double *values = new_gas_values(count, variables);
  check(dg_field_create(speed_space_V(b->plan), variables, &b->u));
  check(dg_field_create(speed_space_V(b->plan), variables, &b->du));
  check(dg_field_set(b->u, values));
  free(values);
  return count;
}

static void print_heading(const char *device, bool is_simulated) {
  printf("\nTimes on %s%s\n", device, is_simulated ? ". It is a simulator: these are not GPU times." : "");
  printf("  %-28s %9s %10s %9s %10s %8s\n", "", "elements", "ns per DoF", "GB/s", "copy GB/s", "of copy");
}

int main(int argc, char **argv) {
  if (argc < 5) fail("usage: speed NAME SHAPE BYTES_PER_ELEMENT MEGABYTES [heading]");
  const double bytes_per_element = strtod(argv[3], NULL);
  dg_mesh *mesh = make_box(argv[2], 1e6 * strtod(argv[4], NULL) / bytes_per_element);
  const int64_t elements = dg_mesh_element_count(mesh);
  const double traffic = bytes_per_element * (double)elements;
  bench b = {.bytes = (size_t)(traffic / 2)}; // each is read and written
  check(speed_create(mesh, &b.plan));
  const int64_t unknowns = make_gas(&b, dg_mesh_dim(mesh) + 2);
  check(dg_cuda_alloc(b.bytes, &b.from));
  check(dg_cuda_alloc(b.bytes, &b.to));
  *(void **)&b.copy = from_driver("cuMemcpyDtoD_v2");

  char device[256];
  int (*get_name)(char *, int, int);
  *(void **)&get_name = from_driver("cuDeviceGetName");
  if (get_name(device, sizeof device, 0)) fail("cuDeviceGetName failed");
  const bool is_simulated = strncmp(device, "gpusim", 6) == 0;
  if (argc > 5) print_heading(device, is_simulated);

  double rhs = INFINITY, copy = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    rhs = fmin(rhs, seconds_for(queue_rhs, &b, is_simulated ? 1 : CALLS));
    copy = fmin(copy, seconds_for(queue_copy, &b, CALLS));
  }
  printf("  %-28s %9lld %10.4f %9.1f %10.1f %7.0f%%\n", argv[1], (long long)elements, 1e9 * rhs / (double)unknowns,
         1e-9 * traffic / rhs, 1e-9 * traffic / copy, 100 * copy / rhs);
  dg_cuda_free(b.from), dg_cuda_free(b.to);
  dg_field_destroy(b.u), dg_field_destroy(b.du);
  speed_destroy(b.plan);
  dg_mesh_destroy(mesh);
}
