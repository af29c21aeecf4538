#include "plan/call/gemm.h"

#include <dlfcn.h>

#include "base/error.h"

// What is linked comes first: in the program, or with the shared library that holds libdg. No library is unloaded,
// since it may have started threads.
dg_status dg_find_gemm_function(const char *name, const char *const libraries[3], void **function) {
  *function = dlsym(RTLD_DEFAULT, name);
  for (int i = 0; !*function && i < 3; i++) {
    void *library = dlopen(libraries[i], RTLD_NOW);
    if (library) *function = dlsym(library, name);
    if (library && !*function) dlclose(library);
  }
  if (*function) return DG_OK;
  return dg_fail(DG_ERROR_UNSUPPORTED, "a schedule asks for gemm, but %s is not in the program, nor in %s, %s or %s",
                 name, libraries[0], libraries[1], libraries[2]);
}

int dg_call_gemm(dg_plan *plan, int64_t space, const void *a, int64_t rows, int64_t columns, const char *x, char *y) {
  const int64_t real_bytes = plan->module->real_bytes, items = dg_space_size(&plan->spaces[space]) / columns;
  const int64_t most = INT32_MAX / real_bytes / DG_MAX(rows, columns); // so that no index overflows in the library
  dg_status status = DG_OK;
  for (int64_t first = 0; !status && first < DG_MAX(items, 1); first += most)
    status = plan->backend->gemm(plan, a, (int)rows, (int)columns, (int)DG_MIN(most, items - first),
                                 x + first * columns * real_bytes, y + first * rows * real_bytes);
  plan->status = status;
  return 0;
}
