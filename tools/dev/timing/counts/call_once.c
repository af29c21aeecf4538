// Calls one kernel, and prints its number of items. With -DON_GPU, the simulator's file DG_GPUSIM_STATS is left with
// the launches of that call alone.
//
//   call_once ITEMS
//
// The macros are those of ../cpu/set_time.c. SIZES may also be BOX(shape, cells), which brings its own number of items.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../arguments.h"
#include "../check.h"
#include "subject.h"

int cuDevicePrimaryCtxRetain(void **context, int device);
int cuCtxSetCurrent(void *context);
int cuMemAlloc_v2(void **pointer, size_t bytes);
int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes);

static int64_t items;

static inline const dg_mesh *periodic_box(dg_shape shape, int64_t n) {
  dg_mesh *mesh;
  check(dg_mesh_box(&(dg_box){shape, {n, n, n}, .high = {1, 1, 1}, .periodic = {true, true, true}}, &mesh));
  items = dg_mesh_element_count(mesh);
  return mesh;
}

static inline void *new_device_array(const dg_space *space, int components) {
  const size_t bytes = dg_space_size(space) * components * sizeof(double);
  double *values = new_values(space, components);
  void *context, *array;
  if (cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context)) fail("the GPU has no context");
  if (cuMemAlloc_v2(&array, bytes) || cuMemcpyHtoD_v2(array, values, bytes)) fail("the GPU took no array");
  free(values);
  return array;
}

// Making an argument may take launches too, and all the arguments are made before the call.
static void *uncounted(void *argument) {
  const char *path = getenv("DG_GPUSIM_STATS");
  check(dg_wait());
  if (path) remove(path);
  return argument;
}

#define BOX(shape, cells) periodic_box(shape, cells)
#define FIELD(space, components) uncounted(new_field(subject_space_##space(plan), components))
#ifdef ON_GPU
#define PLAIN(space, components) uncounted(new_device_array(subject_space_##space(plan), components))
#else
#define PLAIN(space, components) new_values(subject_space_##space(plan), components)
#endif

int main(int argc, char **argv) {
  if (argc != 2) fail("usage: call_once ITEMS");
  items = strtoll(argv[1], NULL, 10);
  subject_plan *plan;
  check(subject_create(SIZES, &plan));
  check(KERNEL(plan, ARGUMENTS));
  check(dg_wait());
  printf("%" PRId64 "\n", items);
}
